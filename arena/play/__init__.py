"""Plays a bot in one mine or in a series of hunts, with sockets or without."""

"""Contests: who plays, the results that are kept, and the standings."""

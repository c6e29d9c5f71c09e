"""Mazes and cave systems."""

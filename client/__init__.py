"""The library for bots."""

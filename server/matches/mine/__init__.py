"""A match of Diamond Mine, and its parts."""

"""A hand-in's files, and the ways in which they might be started."""

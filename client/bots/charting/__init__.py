"""A chart of what has been seen of a maze, and the ways through it. It knows no miners.

The crew plans on it, and the fit of ../foresight explores with it.
"""

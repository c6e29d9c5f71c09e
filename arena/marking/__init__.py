"""Builds and plays a hand-in, and works out its mark."""

"""The rules of the three games: no I/O, no clock and no global randomness."""

"""The readers and the writer of maze and cave files."""

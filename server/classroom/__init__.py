"""A class's folder, as the server writes and reads it. Nothing here unpacks or runs a hand-in."""

"""Skills and assignments: their games, and the points that those earn."""

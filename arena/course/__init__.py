"""A course from hand-out to hand-in."""

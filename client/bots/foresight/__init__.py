"""A model of what the unseen cells of a maze hold. It knows no miners."""

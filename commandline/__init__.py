"""What the four commands have in common."""

"""What a finished contest tells its teacher and its students."""

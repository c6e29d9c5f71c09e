"""The ladder: entrants, their queue, their heats and their ratings."""

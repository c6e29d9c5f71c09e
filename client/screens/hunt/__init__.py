"""Hunt the Wumpus on the screen."""

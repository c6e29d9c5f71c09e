"""Diamond Mine on the screen."""

"""The drunkards' race on the screen."""

"""What needs both rules and bots: headless games, contests, learning environments."""

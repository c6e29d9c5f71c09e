"""The lobby and its matches: seats, states, spectators."""

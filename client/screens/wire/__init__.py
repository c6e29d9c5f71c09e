"""How the screens reach a server."""

"""
The bot: It crashed with exit status 1 before it connected.
ModuleNotFoundError: No module named 'pickaxe'
"""

__import__("pickaxe")

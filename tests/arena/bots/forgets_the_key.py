"""
The bot: It ended with exit status 0 before it joined the match.
The server's last complaint was forbidden: This match has a key
> {"op":"join","match":"arena"}
"""

import os

from wire import Wire

wire = Wire()
wire.ask("hello", protocol=1)
wire.ask("join", match=os.environ["MINE_MATCH"])

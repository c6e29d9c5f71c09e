"""
The bot: It ended with exit status 0 before it joined the match.
What it sent is not the protocol
> go north
"""

from wire import Wire

wire = Wire()
wire.socket.sendall(b"go north\n")
wire.read()

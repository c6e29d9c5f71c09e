"""
The bot: It connected, but did not join the match within
Its last request is unfinished: each must end with a newline.
"""

from wire import Wire

wire = Wire()
wire.socket.sendall(b'{"op":"hello","protocol":1}')
wire.read()

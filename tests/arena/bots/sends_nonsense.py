"""
digger: It sent 100 bad requests in a row.
bad_frame: This line is not one JSON object
> {'op': 'move'}
"""

from wire import playing

wire = playing()
while True:
    wire.socket.sendall(f"{ {'op': 'move'} }\n".encode())
    wire.read()

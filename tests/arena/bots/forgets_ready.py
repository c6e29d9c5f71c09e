"""
miner-1: It sent 100 bad requests in a row.
not_ready: Send ready first.
> {"op":"move"}
"""

from wire import Wire

wire = Wire()
wire.join()
while True:
    wire.ask("move")

"""
digger: It sent no action for
Is it in an endless loop
> {"op":"wait"}
thinking
"""

from wire import hang, playing

wire = playing()
wire.ask("wait")
print("thinking")
hang()

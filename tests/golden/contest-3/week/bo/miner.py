from wire import *

wire = playing()
wire.ask("move"); wire.ask("pickup", item="hammer"); wire.ask("pickup", item="chisel")
for _ in range(3): wire.ask("pickup", item="diamond"); wire.ask("move")

while wire.ask("wait")["ok"]: pass

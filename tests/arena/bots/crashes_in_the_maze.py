"""
digger: It crashed with exit status 1 while its miner was still in the maze.
> {"op":"turn","to":"left"}
< {"ok":true,"x":
KeyError: 'ahead'
"""

from wire import playing

print(playing().ask("turn", to="left")["ahead"])

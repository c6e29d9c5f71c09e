"""
digger: It ended with exit status 0 while its miner was still in the maze.
> {"op":"look"}
"""

from wire import playing

playing().ask("look")

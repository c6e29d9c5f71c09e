"""
digger: It was ended by signal 9
while its miner was still in the maze.
"""

import os

from wire import playing

wire = playing()
os.kill(os.getpid(), 9)

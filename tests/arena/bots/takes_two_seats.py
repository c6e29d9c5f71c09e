"""
It ended with exit status 0 before the game began.
This process has its seat. To seat every miner from one process, set crew = true, or --crew.
"""

from wire import Wire

first, second = Wire(), Wire()
first.join()
second.join()

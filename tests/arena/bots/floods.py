"""
digger: It printed more than 16 MiB.
?[2Jdig dig
"""

from wire import playing

wire = playing()
while True:
    print("\x1b[2J" + "dig " * 10_000)

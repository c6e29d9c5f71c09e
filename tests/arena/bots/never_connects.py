"""
The bot: It did not connect within
It must connect to MINE_HOST and MINE_PORT.
Which port?
"""

from wire import hang

print("Which port?")
hang()

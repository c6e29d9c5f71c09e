"""
The bot: It connected, but did not join the match within
It sent nothing. A bot speaks first
"""

from wire import Wire

Wire().read()

"""
digger: Its connection closed, and it did not resume within
"""

from wire import hang, playing

playing().close()
hang()

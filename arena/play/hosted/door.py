"""The first program in a sandbox with no network. It lets the arena in, and becomes the bot.

It listens on MINE_PORT of the sandbox's own loopback, and sends that socket out by its standard
input. The arena then accepts the bot's connections itself, so nothing relays them.
"""

import os
import signal
import socket
import sys

_CANNOT_RUN = 127

if __name__ == "__main__":
    try:
        address = os.environ["MINE_HOST"], int(os.environ["MINE_PORT"])
        with socket.create_server(address, backlog=socket.SOMAXCONN) as port:
            with socket.socket(fileno=0) as door:
                socket.send_fds(door, [b"."], [port.fileno()])
            os.set_inheritable(os.open(os.devnull, os.O_RDONLY), True)
        # Python ignores it, and the bot would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execvp(sys.argv[1], sys.argv[1:])
    except OSError as error:
        print(f"{sys.argv[1]}: {error.strerror}", file=sys.stderr)
        sys.exit(_CANNOT_RUN)

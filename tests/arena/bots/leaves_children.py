"""
digger: It sent no action for
"""

import os
import subprocess
import sys

from wire import hang, playing

wire = playing()
# One stays in the process group. The other leaves it, loses its parent, and ignores SIGTERM.
child = subprocess.Popen(["sleep", "600"])
script = "trap '' TERM; sleep 600 >/dev/null 2>&1 & echo $!"
daemon = subprocess.check_output(["sh", "-c", script], start_new_session=True, text=True)
if sys.argv[1:]:
    with open(sys.argv[1], "a") as file:
        print(os.getpid(), child.pid, int(daemon), file=file)
hang()

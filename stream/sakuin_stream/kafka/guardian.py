"""Run a command for as long as standard input stays open.

The parent holds the other end of the pipe, and the system closes it however the parent ends,
kill -9 included. Writing a byte before closing it asks for the command to be killed outright.
This file is run as a script, and imports nothing of ours.
"""

import os
import signal
import subprocess
import sys
import threading

GRACE_SECONDS = 30


def _end_with_input(child: subprocess.Popen[bytes]) -> None:
    if not os.read(sys.stdin.fileno(), 1):
        child.terminate()
        threading.Event().wait(GRACE_SECONDS)
    child.kill()


if __name__ == "__main__":
    command = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
    signal.signal(signal.SIGTERM, lambda *_: command.terminate())
    threading.Thread(target=_end_with_input, args=(command,), daemon=True).start()
    sys.exit(command.wait())

"""watch.py SCENARIO COMMAND...: runs the command as a user at a terminal would."""

import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def await_true(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def interrupt(command):
    """Signals the tool while the compiler's child, named in `child`, hangs."""
    child = Path("child").resolve()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        child.write_text("")
        # A job in the background inherits signals that are ignored.
        signal.signal(number, signal.SIG_DFL)
        tool = subprocess.Popen(command)
        await_true(child.read_text)
        tool.send_signal(number)
        assert tool.wait() == -number
        await_true(lambda: not any(map(is_running, child.read_text().split())))


def terminal(command):
    shown = bytearray()

    def read(descriptor):
        shown.extend(data := os.read(descriptor, 4096))
        return data

    pty.spawn(command, read)
    assert b"\r\x1b[K" in shown


globals()[sys.argv[1]](sys.argv[2:])

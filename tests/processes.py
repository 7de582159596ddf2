"""Run tdb as a process of its own."""

import os
import signal
import subprocess
import sys
import time

import psutil

# A shell starts a background job with Ctrl-C ignored, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def start_tdb(*args, **environment):
    """Start the command in its own process group, with extra environment variables."""
    return subprocess.Popen(
        [sys.executable, "-m", "tdb.cli", *map(str, args)],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def finish(process):
    """The output of a command that has to succeed."""
    stdout, stderr = process.communicate(timeout=600)
    assert process.returncode == 0, stderr
    return stdout


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


def has_ended(process):
    """An orphan stays a zombie in a container that has no init."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True

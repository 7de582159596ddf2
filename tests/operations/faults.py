"""A server on which commands can be broken, and the ways to break them."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import suppress

import psutil
from processes import wait_until

from tdb.db.server import LocalServer

FAULTS = ["kill tdb", "kill a worker", "kill PostgreSQL", "Ctrl-C", "drop connection", "fill disk"]
DISK_BYTES = 3 * 2**30
SESSIONS = """
    SELECT pid FROM pg_stat_activity
    WHERE datname = 'round' AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""


class Machine:
    """A server of its own, on a small disk where one can be mounted."""

    def __init__(self, disk):
        self.disk = disk
        self.disk.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_BYTES}", "tmpfs", self.disk]
        self.mounted = subprocess.run(mount, capture_output=True).returncode == 0
        self.server = LocalServer(self.disk / "home")

    def close(self):
        self.server.stop()
        if self.mounted:
            subprocess.run(["umount", "--lazy", self.disk], check=True)

    def admin(self, statement):
        with self.server.connect() as conn:
            cursor = conn.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def database(self, name, template="template0"):
        self.admin(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        self.admin(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.server.url().removesuffix("tdb") + name

    def strike(self, fault, process):
        """Cause the fault, and return what the command wrote to stderr."""
        with suppress(psutil.NoSuchProcess, ProcessLookupError):  # it may just have finished
            if fault in ("kill a worker", "drop connection"):  # a download needs no connection
                wait_until(lambda: self.admin(SESSIONS) or process.poll() is not None)
            if fault == "kill tdb":
                process.kill()
            elif fault == "kill a worker":
                self._worker(process).kill()
            elif fault == "kill PostgreSQL":
                pid = (self.server.cluster.path / "postmaster.pid").read_text().split()[0]
                postmaster = psutil.Process(int(pid))
                for member in [postmaster, *postmaster.children()]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
            elif fault == "Ctrl-C":
                os.killpg(process.pid, signal.SIGINT)
            elif fault == "drop connection":
                self.admin(f"SELECT pg_terminate_backend(pid) FROM ({SESSIONS}) AS sessions")
            else:
                self._resize_disk(spare=2**16)
        _, stderr = process.communicate(timeout=120)
        if fault == "fill disk":
            self._resize_disk(spare=DISK_BYTES)
        return stderr

    def _resize_disk(self, spare):
        """The kernel refuses a size that the server has outgrown meanwhile, so this tries again."""

        def resized():
            size = shutil.disk_usage(self.disk).used + spare
            remount = ["mount", "-o", f"remount,size={size}", self.disk]
            return subprocess.run(remount, capture_output=True).returncode == 0

        wait_until(resized)

    def _worker(self, process):
        """A pool's worker, pg_dump or pg_restore, or else the command's server process."""
        children = psutil.Process(process.pid).children()
        pool = [p for p in children if re.search("popen_loky|bin/pg_", str(p.cmdline()))]
        backends = [psutil.Process(pid) for (pid,) in self.admin(SESSIONS)]
        return [*pool, *backends, psutil.Process(process.pid)][0]

"""A mirror of Wikimedia's exports on loopback, which can refuse, break off and ignore ranges."""

import hashlib
import re
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

EXPORTS = "other/mediawiki_content_current"


def publish(root, date, parts, wiki="simplewiki", complete=True):
    """Write an export's folder. `parts` gives the bytes of each range of pages, such as p1p9."""
    folder = root / EXPORTS / wiki / date / "xml/bzip2"
    folder.mkdir(parents=True, exist_ok=True)
    files = {f"{wiki}-{date}-{pages}.xml.bz2": content for pages, content in parts.items()}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    if complete:
        lines = [f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items()]
        (folder / "SHA256SUMS").write_text("".join(sorted(lines)))
    return folder


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        """A proxy is asked for the whole URL."""
        return super().translate_path(urlsplit(path).path)

    def refuses(self):
        self.server.asked.append((self.command, self.path, self.headers["User-Agent"]))
        for pattern, answers in self.server.refusals.items():
            if answers and re.search(pattern, f"{self.command} {self.path}"):
                status, headers = answers.pop(0)
                self.send_response(status)
                for header in {**headers, "Content-Length": 0}.items():
                    self.send_header(*header)
                self.end_headers()
                return True
        return False

    def do_HEAD(self):
        if not self.refuses():
            super().do_HEAD()

    def do_GET(self):
        if self.refuses():
            return None
        mirror, path = self.server, Path(self.translate_path(self.path))
        if path.suffix != ".bz2" or not path.exists():
            return super().do_GET()
        content = path.read_bytes()
        asked = mirror.ranges and re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        start = int(asked[1]) if asked else 0
        self.send_response(206 if asked else 200)
        if asked:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        self.send_header("Content-Length", len(content) - start)
        self.end_headers()
        body = content[start:][: mirror.limits.pop(0) if mirror.limits else None]
        mirror.sent += len(body)
        with suppress(ConnectionError):
            for offset in range(0, len(body), 2**14):
                self.wfile.write(body[offset : offset + 2**14])
                time.sleep(mirror.delay)
        return None

    def log_message(self, *args):
        pass


@contextmanager
def serving(root, tls=None):
    """The server. Each number in its `limits` cuts one answer off after that many bytes.

    `refusals` gives the statuses and headers with which it answers requests that match a pattern.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as mirror:
        if tls:
            mirror.socket = tls.wrap_socket(mirror.socket, server_side=True)
        mirror.url = f"{'https' if tls else 'http'}://127.0.0.1:{mirror.server_port}"
        mirror.root, mirror.refusals, mirror.asked = root, {}, []
        mirror.ranges, mirror.limits, mirror.sent, mirror.delay = True, [], 0, 0
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.shutdown()

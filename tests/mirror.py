"""A mirror of Wikimedia's exports on loopback, which can break off and ignore ranges."""

import hashlib
import re
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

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
    def do_GET(self):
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
def serving(root):
    """The server. Each number in its `limits` cuts one answer off after that many bytes."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as mirror:
        mirror.root, mirror.url = root, f"http://127.0.0.1:{mirror.server_port}"
        mirror.ranges, mirror.limits, mirror.sent, mirror.delay = True, [], 0, 0
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.shutdown()

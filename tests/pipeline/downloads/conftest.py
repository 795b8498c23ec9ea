import io
import random
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hancrf.downloads import bakeoff, reference


@pytest.fixture
def refused():
    """A loopback URL that is ours, but on which nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}/data.zip"


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch, refused):
    """An empty data folder, with the default URLs kept off the network."""
    monkeypatch.setenv("HANCRF_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(bakeoff, "URLS", (refused,))
    monkeypatch.setattr(reference, "URLS", (refused,))
    return tmp_path / "data"


@pytest.fixture
def zip_of():
    def make(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content)
        return buffer.getvalue()

    return make


@pytest.fixture
def icwb2(zip_of):
    """A tiny archive in icwb2's layout, padded so that it takes several chunks to send."""

    def make(train="绿茶  很  香\r\n", **more):
        files = {"icwb2-data/doc/padding": random.Random(0).randbytes(200_000), **more}
        for name in ("msr", "pku", "as"):
            gold = "as_testing_gold" if name == "as" else f"{name}_test_gold"
            files[f"icwb2-data/training/{name}_training.utf8"] = train
            files[f"icwb2-data/gold/{gold}.utf8"] = "红茶\u3000很\u3000香\r\n"
            files[f"icwb2-data/gold/{name}_training_words.utf8"] = "绿茶\r\n很\r\n香\r\n"
        return zip_of(files)

    return make


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        asked = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.asked.append(asked)
        if len(server.asked) in server.busy_at:
            self.send_error(503)
            return
        start = asked if server.ranges else 0
        status = 416 if start >= len(server.body) > 0 else 206 if start else server.status
        self.send_response(status)
        self.send_header("Content-Length", str(max(0, len(server.body) - start)))
        self.end_headers()
        self.wfile.write(server.body[start:][: server.drop_after])
        if server.stall:
            server.finished.wait()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(body, status=200, ranges=True, drop_after=None, stall=False, busy_at=()):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        vars(server).update(body=body, status=status, ranges=ranges, drop_after=drop_after)
        vars(server).update(stall=stall, busy_at=busy_at, asked=[], finished=threading.Event())
        server.url = f"http://127.0.0.1:{server.server_port}/data.zip"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.finished.set()
        server.shutdown()
        server.server_close()

import http.server
import threading

import pytest

from hierparse import files
from hierparse.errors import InputError


class Server(http.server.BaseHTTPRequestHandler):
    """It refuses HEAD, as it has no method for it."""

    def do_GET(self):  # noqa: N802
        content, etag = self.server.content, self.server.etag
        is_unchanged = etag and self.headers.get("If-None-Match") == etag
        self.server.statuses.append(304 if is_unchanged else 200)
        self.send_response(self.server.statuses[-1])
        if etag:
            self.send_header("ETag", etag)
        self.send_header("Content-Length", 0 if is_unchanged else len(content) + self.server.lost)
        self.end_headers()
        self.wfile.write(b"" if is_unchanged else content)


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr("cached_path.common.CACHE_DIRECTORY", tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Server) as server:
        server.content, server.etag, server.lost, server.statuses = b"old", None, 0, []
        server.read = lambda: files.local_path(
            f"http://127.0.0.1:{server.server_port}/a"
        ).read_text()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_file_without_an_etag_is_fetched_again(server):
    assert server.read() == "old"
    server.content = b"new"
    assert server.read() == "new"


def test_a_file_with_an_etag_is_fetched_only_when_it_changes(server):
    server.etag = '"1"'
    assert [server.read(), server.read()] == ["old", "old"]
    server.content, server.etag = b"new", '"2"'
    assert server.read() == "new" and server.statuses == [200, 304, 200]


def test_a_download_that_is_cut_off_is_refused_and_a_lost_server_leaves_the_last_copy(
    server, caplog
):
    server.read()
    server.content, server.lost = b"ne", 1
    with pytest.raises(InputError, match="/a: cannot download it"):
        server.read()
    server.shutdown()
    server.server_close()
    assert server.read() == "old" and "its last copy is used" in caplog.text

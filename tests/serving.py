"""A fixture for tests that download. Import it by name."""

import functools
import http.server
import threading

import pytest


@pytest.fixture
def url(tmp_path, tmp_path_factory, monkeypatch):
    """Where `tmp_path` is served, with a download cache of the test's own."""
    monkeypatch.setattr("cached_path.common.CACHE_DIRECTORY", tmp_path_factory.mktemp("cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()

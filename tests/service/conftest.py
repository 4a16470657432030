import http.client
import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

from hierparse import Parser

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


class Server:
    """`hierparse serve` in a process of its own, on 127.0.0.1."""

    def __init__(self, process):
        self.process, first_line = process, process.stderr.readline()
        assert "http://127.0.0.1:" in first_line, first_line + process.stderr.read()
        self.url = first_line.split()[-1].rstrip("/")
        self.port = urlsplit(self.url).port

    def send(self, path, body=None, headers=FORM, method=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(method or ("GET" if body is None else "POST"), path, body, headers)
        return connection

    def ask(self, path, body=None, headers=FORM, method=None):
        connection = self.send(path, body, headers, method)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def get(self, path, body=None):
        response = self.ask(path, body)
        assert response.status == 200, response.text
        return json.loads(response.text)

    def result(self, data, steps="tokenizer=&tagger=&parser="):
        return self.get("/process", f"{urlencode({'data': data})}&{steps}")["result"]


@contextmanager
def running(*arguments):
    command = [Path(sys.executable).with_name("hierparse"), "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


@pytest.fixture(scope="session")
def serve():
    return running


@pytest.fixture(scope="session")
def server():
    with running() as started:
        yield started


@pytest.fixture(scope="session")
def english():
    return Parser.load()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

import json
import re
import signal
import threading
import time
from concurrent.futures import CancelledError
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import conllu
import pytest

from hierparse.commands import main
from hierparse.service.app import MAX_REQUESTS
from hierparse.service.batches import Client, SharedBatches
from hierparse.service.bodies import MAX_BODY_BYTES

ASK = "/process?tokenizer&data=Yes"


def wait_for_requests(server, count):
    deadline = time.monotonic() + 60
    while server.get("/health")["requests"] != count:
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate"}, 403),
        ({"Sec-Fetch-Site": "none"}, 200),
    ],
)
def test_other_sites_are_not_served(headers, status, server):
    response = server.ask(ASK, headers=headers)
    assert response.status == status and "Access-Control-Allow-Origin" not in response.headers


def test_a_site_and_a_host_can_be_allowed(serve):
    site = "https://tool.example"
    with serve("--allow-origin", f"{site}/", "--allow-host", "parser.example") as server:
        response = server.ask(ASK, headers={"Origin": site, "Host": "parser.example"})
        assert (response.status, response.headers["Access-Control-Allow-Origin"]) == (200, site)
        assert server.ask(ASK, headers={"Origin": "https://other.example"}).status == 403
        asked = {
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization",
        }
        assert (
            server.ask("/parse", headers={"Origin": site, **asked}, method="OPTIONS").status == 200
        )


def test_a_large_body_is_refused_before_it_is_sent(server):
    assert server.ask("/process", b"", {"Content-Length": MAX_BODY_BYTES + 1}).status == 413
    with pytest.raises(HTTPError, match="413"):  # this client sends all before it reads
        urlopen(f"{server.url}/process", b"a" * 3 * MAX_BODY_BYTES)
    chunks = iter([b"a" * (MAX_BODY_BYTES // 2), b"a" * (MAX_BODY_BYTES // 2 + 1)])
    assert server.ask("/parse", chunks).status == 413


def test_a_full_queue_answers_at_once_and_clients_that_leave_free_it(server):
    unfinished = [server.send("/process", b"", {"Content-Length": 9}) for _ in range(MAX_REQUESTS)]
    wait_for_requests(server, MAX_REQUESTS)
    assert server.ask(ASK).status == 503
    for connection in unfinished:
        connection.close()
    wait_for_requests(server, 0)
    assert server.ask(ASK).status == 200


def test_sigterm_finishes_what_was_accepted_and_the_log_has_no_text(serve):
    with serve() as server:
        assert server.ask("/process?tokenizer&data=Secret").status == 200
        assert server.ask("/process?data=1%09Secret%09_").status == 400
        long = server.send("/process?tokenizer&parser", "data=" + "The+dog+sleeps.+" * 4000)
        wait_for_requests(server, 1)
        server.process.send_signal(signal.SIGTERM)
        assert len(conllu.parse(json.load(long.getresponse())["result"])) == 4000
        assert (server.process.wait(60), server.process.stderr.read()) == (0, "")


def with_metadata(characters, words):
    document = {"text": "Owls hunt. " * (words // 3), "metadata": {"note": "a" * characters}}
    return json.dumps({"documents": [document], "output": "jsonl", "language": "en"})


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="needs Linux")
def test_a_long_answer_takes_little_memory_and_an_unread_one_does_not_delay_the_end(serve):
    def peak():
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) >> 10

    with serve() as server:
        assert server.ask("/parse", with_metadata(1, 3_000)).status == 200
        before = peak()
        response = server.send("/parse", with_metadata(50_000, 3_000)).getresponse()
        assert response.length > 150_000_000 and peak() - before < 75
        assert server.ask("/parse", with_metadata(1_000_000, 3_000)).status == 413
        server.process.send_signal(signal.SIGTERM)
        assert (server.process.wait(30), server.process.stderr.read()) == (0, "")


def test_a_model_that_cannot_be_fetched_is_not_the_clients_fault(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    with serve() as server:  # the tests are offline
        response = server.ask(f"{ASK}&parser&model=fi")
        assert response.status == 503 and "Retry-After" in response.headers
        assert any("cannot be downloaded" in line for line in server.process.stderr)


def test_a_port_in_use_is_named(server, capsys):
    assert main(["serve", "--port", str(server.port)]) == 1
    assert f"--port {server.port}" in capsys.readouterr().err


def test_waiting_jobs_share_a_batch_but_not_a_failure_and_those_of_a_lost_client_never_run():
    batches, calls, go_on = SharedBatches(1), [], threading.Event()
    staying, leaving = Client(batches), Client(batches)

    def invert(numbers):
        calls.append(numbers)
        return [1 / number for number in numbers]

    for client in (staying, leaving):
        client.submit(lambda items: go_on.wait() and items, [])
    first, bad, last = (staying.submit(invert, items) for items in ([1, 2], [0], [4]))
    lost = leaving.submit(invert, [5])
    leaving.has_left.set()
    go_on.set()
    assert (first.result(), last.result()) == ([1, 0.5], [0.25])
    assert isinstance(bad.exception(), ZeroDivisionError)
    with pytest.raises(CancelledError):
        lost.result()
    assert calls == [[1, 2, 0, 4], [1, 2], [0], [4]]

"""The service's peak memory on costly requests, and a short request's wait beside a long one.

It needs Linux:

python -m benchmarks.service_limits DATA
"""

import http.client
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.detection import texts_of
from benchmarks.records import commit, hardware, save_result
from hierparse.service.bodies import MAX_BODY_BYTES
from hierparse.treebank.sentence import MAX_SENTENCE_WORDS

Request = tuple[str, str]

SHORT = "The old woman smiled. Her dog did not."
SHORT_REQUESTS = 20


def parse(text: str, language: str = "en", output: str = "json", **document: object) -> Request:
    request = {"documents": [{"text": text, **document}], "language": language, "output": output}
    return "/parse", json.dumps(request, separators=(",", ":"))


def costly_requests() -> Iterator[tuple[str, Request]]:
    room, longest = MAX_BODY_BYTES - 200, "old dog " * (MAX_SENTENCE_WORDS // 2 - 1) + "\n\n"
    yield "much metadata", parse(f"{SHORT} " * 1_000, output="jsonl", metadata={"a": "b" * 30_000})
    yield "nested metadata", parse(SHORT, metadata={"a": [[]] * (room // 3)})
    yield "the longest sentences", parse(longest * 3)
    yield "the longest German sentence", parse(longest, "de")
    yield "the largest page", parse(f"{SHORT} " * 9_900, output="html")
    yield "empty documents", ("/parse", json.dumps({"documents": [{"text": ""}] * (room // 14)}))
    yield (
        "escaped text",
        ("/process", urlencode({"data": "é\n" * (room // 9), "input": "vertical"})),
    )
    yield "one line", ("/process", urlencode({"data": "ab " * (room // 3), "input": "horizontal"}))


class Service:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._port = int(process.stderr.readline().rpartition(":")[2].strip("/\n"))
        self._state = Path(f"/proc/{process.pid}")

    def send(self, request: Request) -> http.client.HTTPConnection:
        connection = http.client.HTTPConnection("127.0.0.1", self._port)
        connection.request("POST", *request, {"Content-Type": "application/x-www-form-urlencoded"})
        return connection

    def seconds_for(self, request: Request) -> float:
        start = time.perf_counter()
        self.send(request).getresponse().read()
        return time.perf_counter() - start

    def growth_for(self, request: Request) -> dict[str, int]:
        """The peak of resident memory during the request, above that before it."""
        (self._state / "clear_refs").write_text("5")
        before = self._peak()
        status = self.send(request).getresponse().status
        return {"status": status, "megabytes": self._peak() - before}

    def _peak(self) -> int:
        return int(re.findall(r"VmHWM:\s+(\d+)", (self._state / "status").read_text())[0]) // 1000


def main(data: Path) -> None:
    german = " ".join(texts_of(data, "de", "train"))
    command = [Path(sys.executable).with_name("hierparse"), "serve", "--port", "0"]
    command += ["-m", "english", "-m", "multilingual"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            service = Service(process)
            for request in (
                parse(german[:3_000], "de"),
                parse(SHORT, "auto"),
                parse(f"{SHORT} " * 1_500),
            ):
                service.seconds_for(request)  # which loads the models
            memory = {}
            for name, request in costly_requests():
                memory[name] = service.growth_for(request)
                print(name, memory[name], file=sys.stderr)
            long = service.send(parse((german * 30)[:1_300_000], "de"))
            waits = []
            for _ in range(SHORT_REQUESTS):
                time.sleep(0.4)
                waits.append(service.seconds_for(parse(SHORT)))
            long.close()
        finally:
            process.kill()
    result = {"memory": memory, "longest_wait_seconds": round(max(waits), 2)}
    save_result("service_limits", {"commit": commit(), "hardware": hardware()} | result)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

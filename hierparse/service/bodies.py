"""What a request sends: a body of limited size, and the parameters in it."""

import asyncio
import email.parser
import email.policy
from contextlib import suppress
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

MAX_BODY_BYTES = 4 << 20
BODY_SECONDS = 60

_MAX_PARAMETERS, _DISCARD_SECONDS = 50, 5


class EarlyAnswer(PlainTextResponse):
    """Many clients read only once they have sent all, so for a moment the rest is thrown away."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def discard() -> None:
            while (await receive()).get("more_body"):
                pass

        start = {"status": self.status_code, "headers": self.raw_headers}
        await send({"type": "http.response.start", **start})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(discard(), _DISCARD_SECONDS)
        await send({"type": "http.response.body"})


async def read_body(request: Request, limit: int) -> bytes:
    too_large = f"the request is over the limit of {limit >> 20} MiB; send it in parts"
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, too_large)

    async def read() -> bytes:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise HTTPException(413, too_large)
        return bytes(body)

    try:
        return await asyncio.wait_for(read(), BODY_SECONDS)
    except asyncio.TimeoutError:
        raise HTTPException(408, f"the request took over {BODY_SECONDS} s to arrive") from None


def read_parameters(query: bytes, content_type: str, body: bytes) -> dict[str, str]:
    """Starlette's own forms would hide text that is not UTF-8."""
    kind = content_type.partition(";")[0].strip().lower()
    try:
        if kind == "multipart/form-data":
            return _urlencoded(query) | _multipart(content_type, body)
        if body and kind != "application/x-www-form-urlencoded":
            raise HTTPException(415, "the body must be a urlencoded or a multipart form")
        return _urlencoded(query) | _urlencoded(body)
    except UnicodeError:
        raise HTTPException(400, "the request is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError):
        cause = f"the form is damaged, or has over {_MAX_PARAMETERS} parameters"
        raise HTTPException(400, cause) from None


def _urlencoded(form: bytes) -> dict[str, str]:
    pairs = parse_qsl(form.decode(), True, errors="strict", max_num_fields=_MAX_PARAMETERS)
    return dict(pairs)


def _multipart(content_type: str, body: bytes) -> dict[str, str]:
    parser = email.parser.BytesParser(policy=email.policy.compat32)
    header = f"Content-Type: {content_type}\r\n\r\n".encode("latin-1")
    boundary = parser.parsebytes(header).get_boundary("").encode()
    if not boundary or body.count(b"--" + boundary) > _MAX_PARAMETERS + 1:
        raise ValueError
    form = parser.parsebytes(header + body)
    if form.defects:
        raise ValueError
    parameters = {}
    for part in list(form.walk())[1:]:
        name, value = (
            part.get_param("name", header="content-disposition"),
            part.get_payload(decode=True),
        )
        if not isinstance(name, str) or not isinstance(value, bytes):
            raise ValueError
        parameters[name] = value.decode()
    return parameters

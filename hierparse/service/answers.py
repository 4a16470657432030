"""What a request gets back. A long answer waits in a temporary file, and is sent in pieces."""

import asyncio
import tempfile
from collections.abc import Iterable
from contextlib import closing, suppress
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

MAX_ANSWER_BYTES = 512 << 20
READING_SECONDS = 60  # for a client to take the next piece

_PIECE_BYTES = 1 << 18


def require_room(size: int) -> None:
    if size > MAX_ANSWER_BYTES:
        cause = f"the answer is over the limit of {MAX_ANSWER_BYTES >> 20} MiB; ask for it in parts"
        raise HTTPException(413, cause)


class Content(tempfile.SpooledTemporaryFile):
    """Holds an answer until it is complete, so that a fault in its last word still gets a 400."""

    def __init__(self) -> None:
        super().__init__(max_size=4 * _PIECE_BYTES)

    def write(self, piece: Any) -> int:
        require_room(self.tell() + len(piece))
        return super().write(piece)

    def writelines(self, pieces: Iterable[Any]) -> None:
        for piece in pieces:
            self.write(piece)


class Answer(Response):
    def __init__(self, content: Content, media_type: str) -> None:
        super().__init__(None, 200, {"Content-Length": str(content.tell())}, media_type)
        self._content = content

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = self._content.tell()
        self._content.seek(0)
        with closing(self._content), suppress(asyncio.TimeoutError):
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            for start in range(0, size or 1, _PIECE_BYTES):
                piece = {"body": self._content.read(_PIECE_BYTES)}
                ending = {"type": "http.response.body", "more_body": start + _PIECE_BYTES < size}
                await asyncio.wait_for(send(piece | ending), READING_SECONDS)

"""uvicorn, with an end that no client can put off."""

import asyncio
import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

SECONDS_TO_TAKE_LAST_ANSWERS = 5


class Server(uvicorn.Server):
    """Finishes the requests that it has accepted, but does not wait long for clients to read."""

    def __init__(self, app: ASGIApp, is_working: Callable[[], bool]) -> None:
        # The access log would hold the text of a GET.
        config = uvicorn.Config(app, lifespan="off", ws="none", access_log=False, log_level="error")
        super().__init__(config)
        self._is_working = is_working

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        ending = asyncio.ensure_future(super().shutdown(sockets))
        while self._is_working() and not ending.done():
            await asyncio.wait([ending], timeout=0.1)
        await asyncio.wait([ending], timeout=SECONDS_TO_TAKE_LAST_ANSWERS)
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await ending

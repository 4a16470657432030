"""The routes. Each request that parses has a thread, which waits while the shared batches run."""

import asyncio
import functools
import logging
import traceback
from bisect import bisect
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO, cast

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    Response,
)
from starlette.routing import Route
from starlette.types import ASGIApp

from hierparse import __version__
from hierparse.errors import HierparseError, Unavailable
from hierparse.inference.streaming import cpu_threads
from hierparse.languages.names import language_name
from hierparse.service import udpipe
from hierparse.service.answers import Answer, Content
from hierparse.service.batches import Client, SharedBatches
from hierparse.service.bodies import MAX_BODY_BYTES, EarlyAnswer, read_body, read_parameters
from hierparse.service.documents import STATIC, parse_documents
from hierparse.service.guard import ANY, Guard
from hierparse.service.models import Offers
from hierparse.service.page import MAX_COMPRESSED_BYTES, PageRequests, write_workbook

MAX_REQUESTS = 64  # that are arriving, waiting or being parsed

# Requests of each size have workers of their own, so that a short one waits for no long one.
_LANE_BYTES = (2 << 10, 64 << 10)
_CLIENT_LEFT = 499
_TEMPLATES = STATIC.parents[1] / "writing/templates"
_OF_VIEWER = ("tree.css", "viewer.css", "glossary.js", "search.js", "viewer.js")
_FILES = {
    **{f"/{name}": STATIC / name for name in ("page.js", "page.css", "openapi.json")},
    **{f"/{name}": _TEMPLATES / name for name in _OF_VIEWER},
}
_PAGE_HEADERS = {
    # The answer that the page takes its trees from has styles of its own.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}

Work = Callable[[Request, bytes, Client], Response]
Endpoint = Callable[[Request], Awaitable[Response]]


class Service:
    def __init__(self, offers: Offers) -> None:
        self._offers, self._page = offers, PageRequests(offers)
        self._lanes = [SharedBatches(cpu_threads()) for _ in range(len(_LANE_BYTES) + 1)]
        self._threads, self._requests = ThreadPoolExecutor(MAX_REQUESTS), 0

    def app(self, hosts: Collection[str], origins: Collection[str]) -> Starlette:
        workbook = self._queued(self._page_workbook, MAX_COMPRESSED_BYTES)
        routes = [
            Route("/process", self._queued(self._process), methods=["GET", "POST"]),
            Route("/parse", self._queued(self._parse), methods=["POST"]),
            Route("/models", self._models, methods=["GET", "POST"]),
            Route("/languages", self._languages),
            Route("/health", self._health),
            Route("/", self._index),
            Route("/page/parse", self._queued(self._page_parse), methods=["POST"]),
            Route("/page/workbook", workbook, methods=["POST"]),
            Route("/page/progress", self._page_progress),
            *(Route(path, _file) for path in _FILES),
        ]
        middleware = [Middleware(_with_one_slash), Middleware(Guard, hosts=hosts, origins=origins)]
        if origins:
            sharing = Middleware(
                CORSMiddleware,
                allow_origins=list(origins),
                allow_methods=["GET", "POST"],
                allow_headers=["Authorization"],  # for the password that a proxy asks for
                allow_credentials=ANY not in origins,
            )
            middleware.append(sharing)
        return Starlette(routes=routes, middleware=middleware)

    def is_working(self) -> bool:
        return self._requests > 0

    def _process(self, request: Request, body: bytes, client: Client) -> Response:
        content_type = request.headers.get("content-type", "")
        parameters = read_parameters(request.scope["query_string"], content_type, body)
        return _answer_with(
            lambda content: udpipe.process(self._offers, parameters, client, content)
        )

    def _parse(self, request: Request, body: bytes, client: Client) -> Response:
        return _answer_with(lambda content: parse_documents(self._offers, body, client, content))

    def _page_parse(self, request: Request, body: bytes, client: Client) -> Response:
        return _answer_with(functools.partial(self._page.parse, request.query_params, body, client))

    def _page_workbook(self, request: Request, body: bytes, client: Client) -> Response:
        return _answer_with(functools.partial(write_workbook, body))

    async def _page_progress(self, request: Request) -> Response:
        return JSONResponse(self._page.progress(request.query_params.get("ticket", "")))

    async def _index(self, request: Request) -> Response:
        return HTMLResponse(self._page.index(), headers=_PAGE_HEADERS)

    async def _models(self, request: Request) -> Response:
        return JSONResponse(udpipe.list_models(self._offers))

    async def _languages(self, request: Request) -> Response:
        return JSONResponse(self._offers.choices)

    async def _health(self, request: Request) -> Response:
        loading = [language_name(code) for m in self._offers.served for code in m.loading.copy()]
        state = {"version": __version__, "requests": self._requests, "loading": loading}
        return JSONResponse({"status": "ok", **state})

    def _queued(self, work: Work, max_bytes: int = MAX_BODY_BYTES) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            if self._requests >= MAX_REQUESTS:
                cause = f"the service is busy with {MAX_REQUESTS} requests; try again shortly"
                return EarlyAnswer(f"{cause}\n", 503, {"Retry-After": "1"})
            self._requests += 1
            try:
                return await self._answer(work, request, await read_body(request, max_bytes))
            except HTTPException as error:
                return EarlyAnswer(f"{error.detail}\n", error.status_code)
            except ClientDisconnect:
                return Response(status_code=_CLIENT_LEFT)
            finally:
                self._requests -= 1

        return endpoint

    async def _answer(self, work: Work, request: Request, body: bytes) -> Response:
        client = Client(self._lanes[bisect(_LANE_BYTES, len(body) + len(request.url.query))])
        # Once the body is read, the only message left to come is that the client has gone.
        leaving = asyncio.ensure_future(request.receive())
        leaving.add_done_callback(lambda _: client.has_left.set())
        try:
            guarded = functools.partial(_with_errors_as_text, work, request, body, client)
            return await asyncio.get_running_loop().run_in_executor(self._threads, guarded)
        finally:
            leaving.cancel()
            client.shutdown()


def _answer_with(write: Callable[[BinaryIO], str]) -> Answer:
    """`write` writes the content, and returns its media type."""
    content = Content()
    try:
        return Answer(content, write(cast(BinaryIO, content)))
    except BaseException:
        content.close()
        raise


def _with_one_slash(app: ASGIApp) -> ASGIApp:
    """Clients add `/process` to a URL that may end in a slash already."""
    return lambda scope, *rest: app({**scope, "path": "/" + scope["path"].lstrip("/")}, *rest)


async def _file(request: Request) -> Response:
    return FileResponse(_FILES[request.scope["path"]], headers=_PAGE_HEADERS)


def _with_errors_as_text(work: Work, request: Request, body: bytes, client: Client) -> Response:
    try:
        return work(request, body, client)
    except HTTPException as error:
        return PlainTextResponse(f"{error.detail}\n", error.status_code)
    except Unavailable as error:
        logging.getLogger("hierparse").error(error)
        cause = "the service cannot load this language's model now; its log says why"
        return PlainTextResponse(f"{cause}\n", 503, {"Retry-After": "60"})
    except HierparseError as error:
        return PlainTextResponse(f"{error}\n".encode(errors="backslashreplace"), 400)
    except Exception as error:
        if client.has_left.is_set():
            return Response(status_code=_CLIENT_LEFT)
        # Without the error's message, which may quote the user's text.
        frames = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger("hierparse").error(f"A request failed: {type(error).__name__}\n{frames}")
        return PlainTextResponse("hierparse failed on this request; its log says where\n", 500)

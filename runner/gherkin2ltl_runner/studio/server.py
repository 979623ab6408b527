"""Serves the studio on loopback, to whoever has the address that it prints."""

import json
import socket
from collections.abc import Callable
from secrets import compare_digest, token_urlsafe
from typing import Any

import uvicorn
from pydantic import ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gherkin2ltl.errors import Gherkin2LtlError, UsageError
from gherkin2ltl.language.frontend.gherkin import MAX_FILE_BYTES
from gherkin2ltl_runner.authoring.live import LiveApp
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from gherkin2ltl_runner.studio.api import Api

HOST = "127.0.0.1"
USUAL_PORT = 8377  # a browser keeps drafts by port, so it should be the same from day to day
MAX_REQUEST_BYTES = 3 * MAX_FILE_BYTES  # a draft, and the text that it started from
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """Refuses other sites (by Origin), DNS rebinding (by Host), and other users of this machine (by the token).

    The token is the first part of every path. A cookie would not do: browsers send it to every port, the app's too.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{HOST}:{port}", f"localhost:{port}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, length = headers.get("host"), headers.get("content-length", "")
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The studio answers only its own page.", 403)
        if not compare_digest(scope["path"].removeprefix("/").partition("/")[0].encode(), self._token):
            return PlainTextResponse("Open the whole address that `gherkin2ltl studio` printed.", 403)
        if scope["method"] == "POST" and not (length.isdecimal() and int(length) <= MAX_REQUEST_BYTES):
            return PlainTextResponse("The request is too large.", 413)
        return None


class Studio:
    def __init__(self, settings: Settings, secrets: Secrets, port: int | None = None) -> None:
        self._secrets, self._live = secrets, LiveApp(settings, secrets)
        api, token = Api(settings, secrets, self._live), token_urlsafe(18)
        self._listener = _listen(port)
        port = self._listener.getsockname()[1]
        self.address = f"http://{HOST}:{port}/{token}/"
        routes = [
            *(self._route(name, getattr(api, name)) for name in vars(Api) if not name.startswith("_")),
            Mount("/parts", StaticFiles(packages=[("gherkin2ltl_runner.reports", "static")])),
            Mount("/", StaticFiles(packages=[(__package__ or "", "static")], html=True)),
        ]
        app = Guard(Starlette(routes=[Mount(f"/{token}", routes=routes)]), port, token)
        config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=3)
        self._server = uvicorn.Server(config)

    def serve(self) -> None:
        """Serve until Ctrl-C or `shut_down`."""
        try:
            self._server.run([self._listener])
        finally:
            self._live.close()

    def shut_down(self) -> None:
        self._server.should_exit = True

    def _route(self, name: str, method: Callable[..., Any]) -> Route:
        call = validate_call(method)

        async def endpoint(request: Request) -> Response:
            try:
                fields = await request.json()
            except ValueError:
                fields = None
            if not isinstance(fields, dict):
                return _json({"error": "the request is not a JSON object"}, 400)
            try:
                return _json(await run_in_threadpool(lambda: call(**fields)))
            except (Gherkin2LtlError, ValidationError) as error:
                return _json({"error": self._secrets.mask(str(error))}, 400)

        return Route(f"/api/{name}", endpoint, methods=["POST"])


def _json(answer: object, status: int = 200) -> Response:
    """Answer with JSON in ASCII, since an app's text may hold half a surrogate pair."""
    return Response(json.dumps(answer), status, media_type="application/json")


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise UsageError(f"the studio cannot listen on port {port}: {error.strerror}") from None

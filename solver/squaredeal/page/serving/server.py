"""The server: the page's files, and one route for its calls."""

import asyncio
import json
import logging
import mimetypes
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

import squaredeal
from squaredeal.page.calls import editing
from squaredeal.page.calls.job import Data, Job
from squaredeal.page.calls.table import CALLS
from squaredeal.page.serving.guard import OwnPageOnly
from squaredeal.page.serving.phone import Invitation, local_addresses
from squaredeal.page.serving.threads import Jobs

MOST_BODY_BYTES = 4_000_000  # the largest puzzle file, in base 64, fits
MOST_BYTES_WITH_PICTURES = 30_000_000
MOST_UPLOADS = 16
UPLOAD_SILENCE, UPLOAD_SECONDS = 10, 300  # after which an upload is dropped: with nothing new, and in all
_WITH_PICTURES = ("outline", "scan", "read", "booklet", "cut_outs", "picture")


async def _body(request: Request, most: int) -> bytearray | None:
    """The request's body, or None if it has more than `most` bytes."""
    body = bytearray()
    async with asyncio.timeout(UPLOAD_SECONDS), asyncio.timeout(UPLOAD_SILENCE) as silence:
        async for piece in request.stream():
            body += piece
            if len(body) > most:
                return None
            silence.reschedule(asyncio.get_running_loop().time() + UPLOAD_SILENCE)
    return body


def _refusal(message: str, status: int) -> Response:
    return JSONResponse({"error": message}, status, {"Connection": "close"})


def application(
    port: int, jobs: Jobs, given: "squaredeal.Puzzle | None", invitation: Invitation | None
) -> ASGIApp:
    """The web application. `given` is the puzzle that was named on the command line."""
    run = secrets.token_hex(8)  # tells the page whether it has opened `given` since this server started

    def opened_given(data: Data, job: Job) -> Data:
        if not given:
            return {}
        return editing.opened(given) | {"id": given.digest(), "run": run, "title": Path(given.name).stem}

    calls = CALLS | {
        "given": opened_given,
        "phone": lambda data, job: invitation.as_dict() if invitation else {},
    }

    uploads = asyncio.Semaphore(MOST_UPLOADS)

    async def answer(request: Request) -> Response:
        if (call := calls.get(request.path_params["name"])) is None:
            return JSONResponse({"error": "There is no such call."}, 404)
        if uploads.locked():
            return _refusal("Too much is being sent at once. Try again in a moment.", 503)
        most = MOST_BYTES_WITH_PICTURES if request.path_params["name"] in _WITH_PICTURES else MOST_BODY_BYTES
        try:
            async with uploads:
                if (body := await _body(request, most)) is None:
                    return _refusal("That is too large to be a puzzle.", 413)
            data = json.loads(body)
        except TimeoutError:
            return _refusal("The connection stalled. Try again.", 408)
        except (ValueError, RecursionError, ClientDisconnect):
            data = None
        if not isinstance(data, dict):
            return _refusal("A request is a JSON object.", 400)
        return StreamingResponse(jobs.stream(call, data), media_type="application/x-ndjson")

    mimetypes.add_type("text/javascript", ".js")  # the registry on Windows may say otherwise
    files = StaticFiles(directory=Path(__file__).parents[1] / "static", html=True)
    routes = [Route("/api/{name}", answer, methods=["POST"]), Mount("/", files)]
    return OwnPageOnly(Starlette(routes=routes), port, invitation)


def _warm_up() -> None:
    """Loads or compiles the kernels that the page needs first, while the owner is still looking round."""
    squaredeal.hint("5x5")
    with suppress(squaredeal.TimeLimitReached):
        squaredeal.estimate("5x5", time_limit=0.1)


def _listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        raise squaredeal.InputError(
            f"cannot serve on port {port} (error {error.errno}); it is in use, or not allowed. "
            "If squaredeal is "
            f"already running, open http://127.0.0.1:{port}/. Otherwise give another --port, or --port 0"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    port: int,
    given: "squaredeal.Puzzle | None",
    on_ready: Callable[[str, Invitation | None], None],
    phone: bool = False,
) -> None:
    """Serve the page until interrupted.

    `on_ready` is given the page's address, and the invitation for a phone.
    """
    hosts = local_addresses() if phone else []
    listeners = [_listener("127.0.0.1", port)]
    jobs = Jobs()
    port = listeners[0].getsockname()[1]
    listeners += [_listener(host, port) for host in hosts]
    invitation = Invitation(hosts, port) if phone else None
    logging.getLogger("squaredeal").handlers = [jobs]  # warnings belong on the page, not in the terminal
    logging.getLogger("squaredeal").setLevel(logging.DEBUG)
    app = application(port, jobs, given, invitation)
    config = uvicorn.Config(app, log_level="critical", lifespan="off", ws="none", timeout_graceful_shutdown=1)
    threading.Thread(target=_warm_up, daemon=True).start()
    on_ready(f"http://127.0.0.1:{port}/", invitation)
    uvicorn.Server(config).run(listeners)

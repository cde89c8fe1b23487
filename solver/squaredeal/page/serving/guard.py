"""Any web site can send requests to this machine, so only those from our own page are let through.

A request from the network must also bear the token: in its address at first, and then in a cookie.
"""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from squaredeal.page.serving.phone import Invitation

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; "
        "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_OWN = ("127.0.0.1", "localhost")


class OwnPageOnly:
    def __init__(self, app: ASGIApp, port: int, invitation: Invitation | None = None) -> None:
        self.app, self.invitation, self.cookie = app, invitation, f"squaredeal-{port}"
        names = [*_OWN, *(invitation.hosts if invitation else ())]
        self.hosts = {name if port == 80 else f"{name}:{port}" for name in names}

    def _token(self, request: HTTPConnection) -> str | None:
        """The token, if the request bears it."""
        token = self.invitation.token if self.invitation else None
        given = (request.query_params.get("token", ""), request.cookies.get(self.cookie, ""))
        return (
            token
            if token and any(secrets.compare_digest(each.encode(), token.encode()) for each in given)
            else None
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        host, token = request.headers.get("host", "").lower(), self._token(request)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = (
                    {"Set-Cookie": f"{self.cookie}={token}; Path=/; HttpOnly; SameSite=Lax"} if token else {}
                )
                MutableHeaders(scope=message).update(_HEADERS | cookie)
            await send(message)

        is_local = host.partition(":")[0] in _OWN and (scope.get("server") or _OWN)[0] == _OWN[0]
        if host not in self.hosts or request.headers.get("origin") not in (None, f"http://{host}"):
            await PlainTextResponse("Only squaredeal's own page may use this server.", 403)(
                scope, receive, send
            )
        elif not (is_local or token):
            await PlainTextResponse("Scan the code on the computer again.", 403)(scope, receive, send)
        else:
            await self.app(scope, receive, send_with_headers)

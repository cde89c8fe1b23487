import asyncio
import base64
import gc
import itertools
import json
import urllib.error
import urllib.request
import weakref
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import squaredeal
from common import EXAMPLES, wait_for
from squaredeal.page.calls import editing, solving
from squaredeal.page.serving.phone import Invitation
from squaredeal.page.serving.server import MOST_UPLOADS, application
from squaredeal.page.serving.threads import Jobs
from squaredeal.puzzle.rules.table import BY_KEY


def post(address, call, data, **headers):
    request = urllib.request.Request(f"{address}api/{call}", json.dumps(data).encode(), headers)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.loads(response.read().splitlines()[-1])
    except urllib.error.HTTPError as error:
        return error.code


@pytest.mark.parametrize(
    "headers", [{"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"}]
)
def test_other_sites_are_refused(address, headers):
    assert post(address, "start", {"name": "5x5"}, **headers) == 403


def test_text_is_never_taken_for_a_path(address):
    path = str(EXAMPLES / "settings.txt")
    pasted = {"content": base64.b64encode(path.encode()).decode()}
    assert "error" in post(address, "read", pasted)
    assert "error" in post(address, "counts", {"puzzle": path})
    assert "error" in post(address, "start", {"name": path})


@pytest.mark.parametrize("edge", ["R", ""], ids=["finished", "unfinished"])
def test_a_value_of_the_wrong_type_gets_a_message(edge):
    sound = {"tiles": [[edge, "R", "R", "R"]], "board": "1x1", "rotate": True, "holes": [], "place": []}
    keys = [*BY_KEY, "tiles", "colours", "art", "doubts", "photographs", "unsettled", "hints"]
    opened = 0
    for key, value in itertools.product(keys, [1, True, "x", [1], [[1]], [{}], {"a": 1}, [None], None]):
        content = base64.b64encode(json.dumps(sound | {key: value}).encode()).decode()
        with suppress(squaredeal.InputError):
            opened += "draft" in editing.read({"content": content}, SimpleNamespace(cancel=None))
    assert 0 < opened < 9 * len(keys)


def test_the_moves_that_format_1_stored_are_converted(address):
    work = json.loads((Path(__file__).parent / "stored-by-0.2.0.json").read_text())
    box = post(address, "upgrade", {"work": work})["result"]
    solitaire = {"puzzle": work["solitaire"]["puzzle"], "laid": box["solitaire"]["now"]["laid"]}
    assert post(address, "ways", solitaire) == {"result": {"count": "1"}}
    duel = box["duel"]["now"] | {"puzzle": work["duel"]["puzzle"]}
    table = post(address, "duel", duel)["result"]
    assert (table["played"], len(duel["moves"])) == (duel["moves"], len(work["duel"]["moves"]))
    assert [cell["edges"] for cell in table["laid"]] == list(map(list, ["RRRR", "BGRG", "GGGG", "RRGR"]))
    assert post(address, "duel", duel | {"seed": 0})["result"] == table
    assert post(address, "check", work)["result"]["solvable"]
    assert len(post(address, "look", work | {"colours": ["R"]})["result"]["inks"]) == 2


def test_a_phone_needs_the_token_and_the_right_host():
    invitation = Invitation(["192.168.1.9"], 80)
    app = application(80, Jobs(), None, invitation)

    def get(query="", server="192.168.1.9", **headers):
        sent, headers = [], {"host": "192.168.1.9"} | headers
        scope = {
            "type": "http",
            "method": "GET",
            "path": "/",
            "server": (server, 80),
            "asgi": {"spec_version": "2.4"},
        }
        scope |= {
            "query_string": query.encode(),
            "headers": [(k.encode(), v.encode()) for k, v in headers.items()],
        }

        async def send(message):
            sent.append(message)

        asyncio.run(app(scope, asyncio.Event().wait, send))
        return sent[0]["status"], dict(sent[0]["headers"]).get(b"set-cookie", b"").decode().partition(";")[0]

    token = f"token={invitation.token}"
    status, cookie = get(token)
    assert (status, len(invitation.token)) == (200, 32)
    assert get(cookie=cookie)[0] == get(server="127.0.0.1", host="localhost")[0] == 200
    refused = [
        get(),
        get("token=é"),
        get(host="localhost"),
        get(token, host="example.org"),
        get(token, origin="null"),
    ]
    assert refused == [(403, "")] * len(refused)


def test_a_busy_port_is_named(address, cli):
    port = address.split(":")[2].strip("/")
    assert f"port {port}" in cli("serve", "--no-browser", "--port", port, code=2).stderr


def test_a_job_stops_when_its_page_has_gone():
    jobs = Jobs()

    async def abandon():
        puzzle = {
            "rows": 5,
            "cols": 5,
            "tiles": [[str((n * n + k * n + k) % 7) for k in range(3)] + [str(n % 5)] for n in range(34)],
        }
        stream = jobs.stream(solving.counts, {"puzzle": puzzle})
        await anext(stream)
        (job,) = jobs.running
        await stream.aclose()
        return job

    assert asyncio.run(abandon()).cancel.is_set()
    wait_for(lambda: not jobs.running)


def test_stalled_uploads_are_few_and_are_dropped(monkeypatch):
    monkeypatch.setattr("squaredeal.page.serving.server.UPLOAD_SILENCE", 0.2)
    app = application(80, Jobs(), None, None)
    scope = {"type": "http", "method": "POST", "path": "/api/scan", "server": ("127.0.0.1", 80)}
    scope |= {"query_string": b"", "headers": [(b"host", b"localhost")]}
    statuses = []

    async def send(message):
        statuses.append(message.get("status"))

    async def stall():
        await asyncio.gather(*(app(dict(scope), asyncio.Event().wait, send) for _ in range(MOST_UPLOADS + 3)))

    asyncio.run(stall())
    assert list(filter(None, statuses)) == [503] * 3 + [408] * MOST_UPLOADS


def test_a_dropped_job_frees_its_tables(monkeypatch):
    monkeypatch.setattr("squaredeal.page.serving.threads._LONG_JOB", 0)
    jobs, tables = Jobs(), []

    def count(data, job):
        table = np.zeros(9)
        table_and_itself = [table]
        table_and_itself.append(table_and_itself)
        tables.append(weakref.ref(table))
        raise squaredeal.Cancelled

    async def run():
        return [line async for line in jobs.stream(count, {})]

    gc.disable()
    try:
        assert "Stopped" in asyncio.run(run())[-1]
        wait_for(lambda: tables[0]() is None, 20)
    finally:
        gc.enable()

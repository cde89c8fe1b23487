"""The static site: built once, served plainly under a sub-path, and driven in a browser."""

import base64
import io
import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms
from playwright.sync_api import expect

import mixes
import photos
import squaredeal
from common import EXAMPLES, program
from owner import BOX, deal, enter, follow_hint, go, make_a_move, open_box, paste, press, sees

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]
TESTS = Path(__file__).parents[1]


class PlainFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def translate_path(self, path):
        return super().translate_path(path.removeprefix("/cut"))

    def copyfile(self, source, output):
        """Under /cut, the connection drops part way through Pyodide."""
        is_cut = self.path.startswith("/cut") and self.path.endswith(".wasm")
        output.write(source.read(100_000 if is_cut else -1))


@pytest.fixture(scope="module")
def site(tmp_path_factory, browser):
    """Its folder and its address."""
    from squaredeal.page.site.building import build

    program("npm")
    root = tmp_path_factory.mktemp("host")
    folder = root / "some" / "path"
    assert build(folder) - sum(each.stat().st_size for each in folder.glob("opencv-*")) < 22e6
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(PlainFiles, directory=root))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield folder, f"http://127.0.0.1:{server.server_port}/some/path/"
    server.shutdown()
    server.server_close()


@pytest.fixture
def address(site):
    return site[1]


def larger_counts():
    cases = [
        (squaredeal.generate("4x5", 2, seed=1), {"engine": "sieve"}),
        (squaredeal.generate("4x5", 2, seed=1), {"strategy": "memo"}),
        (squaredeal.generate("4x5", 5, seed=1), {"engine": "meet"}),
        (squaredeal.generate("6x6", 14, seed=1, frame=True), {"engine": "search"}),
        (squaredeal.load("macmahon"), {}),
    ]
    return [(puzzle.as_dict(), method, squaredeal.count(puzzle)) for puzzle, method in cases]


def test_every_engine_agrees_with_brute_force_in_the_browser(page, site):
    (site[0] / "check.js").write_text(
        """import { startPython } from "./python.js";
        const check = async ({ sources, given }) => {
          const folder = new URL(".", location.href).href;
          const pyodide = await startPython(folder, fetch("python.zip").then((each) => each.arrayBuffer()));
          pyodide.FS.mkdir("/tests");
          for (const [name, text] of Object.entries(sources)) pyodide.FS.writeFile(`/tests/${name}.py`, text);
          pyodide.runPython("import json, sys; sys.path.append('/tests'); import in_browser");
          return pyodide.runPython("lambda text: in_browser.main(*json.loads(text))")(given);
        };
        onmessage = ({ data }) => check(data).catch(String).then((verdict) => postMessage(verdict));"""
    )
    given = [list(map(mixes.seeded, range(40))), larger_counts()]
    sources = {
        name: (TESTS / f"{name}.py").read_text() for name in ("brute", "questions_check", "in_browser")
    }
    script = """(data) => new Promise((resolve) => {
      const worker = new Worker("check.js", { type: "module" });
      worker.onmessage = (event) => resolve(event.data);
      worker.onerror = () => resolve("the worker failed");
      worker.postMessage(data);
    })"""
    verdict = page.evaluate(script, {"sources": sources, "given": json.dumps(given)})
    assert verdict == "agrees", verdict[-1500:]


def test_a_long_count_is_shared_stopped_and_finished(phone, address):
    hosts = set()
    phone.context.on(
        "request", lambda request: hosts.add(request.url.removeprefix("blob:").split("/")[2:3][0])
    )
    go(phone, "Solve")
    sees(phone, "A tiling")
    phone.wait_for_function("() => document.querySelector('.count progress')?.value > 0.1")
    phone.locator(".count").get_by_role("button", name="Stop").click()
    sees(phone, "Counting: stopped")
    press(phone, "Start again")
    phone.reload()
    first_shown = phone.wait_for_function("() => document.querySelector('.count progress')?.value")
    assert first_shown.json_value() > 0.1
    sees(phone, f"{squaredeal.count('5x5'):,} tilings")
    assert hosts <= {address.split("/")[2]}


def test_it_solves_plays_and_prints(page):
    paste(page, (EXAMPLES / "halves-by-suffix.csv").read_text(), 9)
    go(page, "Solve")
    sees(page, "1 solution")
    enter(page, "Go to a tiling by its number", "3")
    sees(page, "Tiling number 3")
    go(page, "Solitaire")
    press(page, "New challenge")
    sees(page, "This challenge is")
    follow_hint(page)
    page.evaluate("() => { window.print = () => document.body.classList.add('printed') }")
    go(page, "Print")
    enter(page, "How many", "1")
    press(page, "Make the booklet")
    expect(page.locator("body.printed #pages img")).to_have_count(3)
    paste(page, BOX.replace("wild", "pink"))
    go(page, "Solve")
    press(page, "Find the closest layout")
    sees(page, "The closest layout: 2 of 4")
    go(page, "Puzzles")
    page.get_by_role("listitem").get_by_role("button", name="Square Deal", exact=True).click()
    deal(page, "strong")
    make_a_move(page)
    if page.locator(".fits").count():
        make_a_move(page)
    sees(page, re.compile("The computer flipped"))


def turned_and_in_swapped_colours(photo):
    """The pixels are on their side, with red and blue exchanged. The EXIF tag and the profile undo that."""
    image, exif = Image.open(io.BytesIO(photo.jpeg)), Image.Exif()
    exif[0x0112] = 6
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    image = Image.merge("RGB", image.split()[::-1]).transpose(Image.Transpose.ROTATE_90)
    image.save(data := io.BytesIO(), "JPEG", quality=95, exif=exif, icc_profile=profile)
    return data.getvalue()


def test_photographs_are_read_there_as_they_are_natively_and_then_offline(phone):
    fetched = []
    phone.context.on("request", lambda request: "opencv" in request.url and fetched.append(request.url))
    phone.wait_for_function("() => navigator.serviceWorker.controller")
    assert not fetched
    paint = turned_and_in_swapped_colours(photos.paint_photo(["red", "green", "blue", "yellow"], 1, 9))
    for jpeg in (paint, photos.hard_photo("one shape", 1).jpeg):
        upload = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": jpeg}
        phone.get_by_label("Photograph my puzzle").set_input_files(upload)
        expect(phone.get_by_text("9 tiles outlined.", exact=True)).to_be_visible()
        there, here = open_box(phone)["tiles"]["now"], squaredeal.scan(jpeg)
        # Which half of a picture is called A is a matter of chance.
        names = zip(*(np.ravel(each["tiles"]).tolist() for each in (there["puzzle"], here.puzzle.as_dict())))
        assert all(one.split("/")[0] == other.split("/")[0] for one, other in names)
        assert squaredeal.count(there["puzzle"]) == squaredeal.count(here.puzzle)
        assert bool(there["doubts"]) == bool(here.doubts)
        phone.context.set_offline(True)
        go(phone, "Puzzles")
        phone.reload()


def test_a_cut_download_is_reported(browser, address):
    page = browser.new_page()
    page.goto(address.replace("/some/", "/cut/some/"))
    sees(page, "could not be loaded")
    page.close()


def test_another_builds_python_is_never_used(browser, address):
    page = browser.new_page()

    def as_another_build(route):
        route.fulfill(response=(own := route.fetch()), body=own.text().replace('BUILD = "', 'BUILD = "x'))

    page.route("**/workers.js", as_another_build)
    page.goto(address)
    sees(page, "There is a new version")
    page.close()


def test_a_scanned_puzzle_opens_with_its_art(phone):
    phone.get_by_label("Open a file").set_input_files(TESTS / "read/photos/scanned-by-0.3.0.json")
    expect(phone.locator("[data-tile] image")).to_have_count(4)
    go(phone, "Print")
    phone.evaluate("() => { window.print = () => {} }")
    press(phone, "Make the cut-outs")
    expect(phone.locator("#pages img")).to_have_count(1)


def test_it_works_offline_and_a_new_build_leaves_the_shelf(page, site):
    folder, address = site
    page.wait_for_function("() => navigator.serviceWorker.controller")
    page.context.set_offline(True)
    puzzle = squaredeal.load(BOX.encode())
    page.goto("about:blank")
    page.goto(f"{address}#puzzle={base64.urlsafe_b64encode(puzzle.as_json().encode()).decode()}")
    sees(page, f"{squaredeal.count(puzzle)} tilings")
    page.context.set_offline(False)
    for name, old, new in (
        ("screens/puzzles.js", "Examples", "Newer examples"),
        ("offline.js", "${PREFIX}", "${PREFIX}2"),
    ):
        (folder / name).write_text((folder / name).read_text().replace(old, new))
    page.goto(f"{address}#puzzles")
    page.evaluate("() => { navigator.serviceWorker.ready.then((each) => each.update()) }")
    sees(page, "Newer examples")
    expect(page.get_by_role("listitem")).to_have_count(2)

    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    press(page, "Paint it")
    (folder / "offline.js").write_text(
        (folder / "offline.js").read_text().replace("${PREFIX}2", "${PREFIX}3")
    )
    page.evaluate("() => { navigator.serviceWorker.ready.then((each) => each.update()) }")
    sees(page, "There is a new version")
    expect(page.locator("h1")).to_have_text("My colours")


def test_another_site_is_never_overwritten(cli, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert cli("site", tmp_path, code=2).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_firefox_counts_there_too(driver, address):
    macmahon = base64.urlsafe_b64encode(squaredeal.load("macmahon").as_json().encode()).decode()
    driver.navigate(f"{address}#puzzle={macmahon}")
    assert "13,328" in driver.find_element("xpath", "//section[contains(., '53,312 solutions')]").text

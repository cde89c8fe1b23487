"""The static site in Chromium: its size, its first answer, a photograph, and the 5x5. It needs Linux."""

import base64
import os
import re
import shutil
import statistics
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

import squaredeal
from harness import Report, parser
from squaredeal.page.site.building import build

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import photos

RUNS = 3


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def visit(browser, address, cores):
    """A first visit, with nothing in the cache.

    Returns the seconds to a nine-tile answer, and for the 5x5.
    """
    page = browser.new_page()
    page.add_init_script(f"Object.defineProperty(navigator, 'hardwareConcurrency', {{ value: {cores} }})")
    nine = squaredeal.generate("3x3", 4, match="halves", seed=1).as_json()
    began = time.perf_counter()
    page.goto(f"{address}#puzzle={base64.urlsafe_b64encode(nine.encode()).decode()}")
    page.wait_for_function("() => /^[\\d,]+ solution/.test(document.querySelector('.figure')?.textContent)")
    first = time.perf_counter() - began
    page.wait_for_function("() => navigator.serviceWorker.controller")
    counting = """async (puzzle) => {
      const { send } = await import("./transport.js");
      const [began, body] = [performance.now(), JSON.stringify({ puzzle, laid: [] })];
      let count;
      await send("ways", body, new AbortController().signal, (news) => { count = news.result?.count; });
      return [count, (performance.now() - began) / 1000];
    }"""
    count, seconds = page.evaluate(counting, squaredeal.load("5x5").as_dict())
    assert int(count) == squaredeal.count("5x5")
    page.close()
    return first, seconds


def peak_megabytes(browser):
    """The most memory that any page's process has held, with its workers."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    statuses = [
        Path(f"/proc/{each['id']}/status").read_text() for each in processes if each["type"] == "renderer"
    ]
    return max(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses) * 1024 / 1e6


def photographs(browser, address):
    """Two photographs of nine tiles, on a first visit.

    Returns the seconds for each, and the peak memory after each, less that of an empty tab.
    """
    page, seconds, peaks = browser.new_page(), [], []
    empty = peak_megabytes(browser)
    page.goto(address)
    page.wait_for_function("() => navigator.serviceWorker.controller")
    for seed in (1, 2):
        upload = {
            "name": "a.jpg",
            "mimeType": "image/jpeg",
            "buffer": photos.hard_photo("one shape", seed).jpeg,
        }
        page.get_by_role("link", name="Puzzles").click()
        began = time.perf_counter()
        page.get_by_label("Photograph my puzzle").set_input_files(upload)
        page.wait_for_function("() => /9 tiles outlined\\.(?! Reading)/.test(document.body.textContent)")
        seconds.append(time.perf_counter() - began)
        peaks.append(peak_megabytes(browser) - empty)
    page.close()
    return *seconds, *peaks


def main():
    given, cores = parser(__doc__).parse_args(), min(os.cpu_count(), 4)
    with (
        Report("The site", "in_browser.py --output results/site.md", given.output) as report,
        tempfile.TemporaryDirectory() as folder,
    ):
        build(Path(folder))
        sizes = {path.name: path.stat().st_size for path in Path(folder).rglob("*") if path.is_file()}
        for_photographs = sum(size for name, size in sizes.items() if name.startswith("opencv-"))
        size = sum(sizes.values()) - for_photographs
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        native = statistics.median(squaredeal.count_report("5x5", jobs=1).seconds for _ in range(RUNS))
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-gpu"]
            )
            address = f"http://127.0.0.1:{server.server_port}/"
            read = [photographs(browser, address) for _ in range(RUNS)]
            one, many = ([visit(browser, address, n) for _ in range(RUNS)] for n in (1, cores))
            version = re.match(r"\d+", browser.version)[0]
        first = statistics.median(seconds for seconds, _ in one + many)
        alone, shared = (statistics.median(seconds for _, seconds in runs) for runs in (one, many))
        first_photo, second_photo, first_peak, second_peak = map(statistics.median, zip(*read))
        report.say(
            f"In Chromium {version}, from a file server on the same machine, with an empty cache. "
            f"Each time is a median of at least {RUNS} runs. "
            "The browser's times for the 5x5 include its estimate. The photographs are rendered, at a "
            "megapixel. Memory is the peak of the page's process, less that of an empty tab."
        )
        report.table(
            ["measure", "figure", "target"],
            [
                ["A first visit", f"{size / 1e6:.1f} MB", "22 MB"],
                ["More, at the first photograph", f"{for_photographs / 1e6:.1f} MB", ""],
                ["From opening a link to the count of nine tiles", f"{first:.1f} s", "5 s"],
                [
                    "A first photograph of nine tiles, with loading OpenCV",
                    f"{first_photo:.1f} s, {first_peak:.0f} MB",
                    "5 s, 400 MB",
                ],
                ["A second one", f"{second_photo:.1f} s, {second_peak:.0f} MB", "5 s, 400 MB"],
                ["The 5x5, natively on one thread", f"{native:.1f} s", ""],
                ["The 5x5, in one worker", f"{alone:.1f} s, or {alone / native:.1f} times that", "15 times"],
                [f"The 5x5, shared among {cores} workers", f"{shared:.1f} s", ""],
            ],
        )


if __name__ == "__main__":
    main()

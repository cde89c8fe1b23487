"""The static site in Chromium: its size, how soon it first answers, and the 5x5 beside the native count."""

import base64
import os
import re
import shutil
import statistics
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
            one, many = ([visit(browser, address, n) for _ in range(RUNS)] for n in (1, cores))
            version = re.match(r"\d+", browser.version)[0]
        first = statistics.median(seconds for seconds, _ in one + many)
        alone, shared = (statistics.median(seconds for _, seconds in runs) for runs in (one, many))
        report.say(
            f"In Chromium {version}, from a file server on the same machine, with an empty cache. "
            f"Each time is a median of at least {RUNS} runs. "
            "The browser's times for the 5x5 include its estimate."
        )
        report.table(
            ["measure", "figure", "target"],
            [
                ["A first visit", f"{size / 1e6:.1f} MB", "22 MB"],
                ["More, at the first photograph", f"{for_photographs / 1e6:.1f} MB", ""],
                ["From opening a link to the count of nine tiles", f"{first:.1f} s", "5 s"],
                ["The 5x5, natively on one thread", f"{native:.1f} s", ""],
                ["The 5x5, in one worker", f"{alone:.1f} s, or {alone / native:.1f} times that", "15 times"],
                [f"The 5x5, shared among {cores} workers", f"{shared:.1f} s", ""],
            ],
        )


if __name__ == "__main__":
    main()

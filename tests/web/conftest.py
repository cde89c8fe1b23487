import os
import shutil

import pytest

from common import spawn


@pytest.fixture(scope="session")
def start_server():
    processes = []

    def start(*arguments):
        processes.append(process := spawn("serve", "--no-browser", *arguments))
        return process, process.stdout.readline().strip()

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def address(start_server):
    return start_server("--port", 0)[1]


@pytest.fixture(scope="module")
def browser():
    if (path := shutil.which("chromium")) is None:
        (pytest.fail if os.environ.get("SQUAREDEAL_NEEDS_BROWSER") else pytest.skip)(
            "no chromium on the PATH"
        )
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=90_000)  # the first request may wait for the compiler
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser, address):
    """The page as it first opens. An error in its scripts fails the test."""
    context, errors = browser.new_context(), []
    context.set_default_timeout(90_000)
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.goto(address)
    page.get_by_text("Your tiles").wait_for()
    yield page
    context.close()
    assert not errors

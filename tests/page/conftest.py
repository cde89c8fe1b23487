import os

import pytest

from common import program, spawn

PATIENCE = int(os.environ.get("SQUAREDEAL_PAGE_PATIENCE", 90_000))  # ms; a request may wait for the compiler
LAPTOP = {"viewport": {"width": 1366, "height": 657}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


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
    path = program("chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    """Firefox, through Marionette, since Playwright needs a build of its own."""
    path = program("firefox-esr")
    from marionette_driver.marionette import Marionette

    # Marionette first deletes whatever is at the log's path, so that must never be the null device.
    log = tmp_path_factory.mktemp("firefox") / "gecko.log"
    driver = Marionette(bin=path, port=0, headless=True, gecko_log=str(log))
    driver.start_session()
    driver.timeout.implicit = PATIENCE / 1000
    yield driver
    driver.cleanup()


def _opened(browser, address, device):
    """The page as it first opens. An error in its scripts fails the test."""
    context, errors = browser.new_context(**device), []
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda error: errors.append(error.error.stack))
    page = context.new_page()
    page.goto(address)
    page.get_by_role("listitem").wait_for()
    yield page
    context.close()
    assert not errors


@pytest.fixture
def page(browser, address):
    yield from _opened(browser, address, LAPTOP)


@pytest.fixture
def phone(browser, address):
    yield from _opened(browser, address, PHONE)

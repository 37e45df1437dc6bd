"""Fixtures for tests in real Chromium, through Playwright's async API.

The sync API would leave an event loop running and break the async tests that come after it.
"""

import os
import shutil

import pytest

# The headless shell opens a page for half the work: it has no window, toolbar or address bar to start.
CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
QUIET_FLAGS = ("--disable-background-networking", "--disable-component-update", "--disable-quic")
# As in OBS, sound may start without a click.
OBS_FLAGS = ("--autoplay-policy=no-user-gesture-required",)
# Where there is no GPU, imitating one costs more than drawing without.
PLAIN_FLAGS = ("--disable-gpu", "--disable-software-rasterizer")
PATIENCE_MS = 30_000


@pytest.fixture(scope="session")
def chromium_path():
    """Where Chromium is. Without one the test is skipped, or fails if LIVEHOUSE_REQUIRE_BROWSER=1."""
    chosen = os.environ.get("LIVEHOUSE_CHROMIUM")
    for name in (chosen,) if chosen else CHROMIUM_NAMES:
        if path := shutil.which(name):
            return path
    reason = (
        f"LIVEHOUSE_CHROMIUM is {chosen}, which is not a program"
        if chosen
        else "no Chromium found: put chromium on PATH, or its path in LIVEHOUSE_CHROMIUM"
    )
    if os.environ.get("LIVEHOUSE_REQUIRE_BROWSER") == "1":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="session")
async def browser(chromium_path):
    """One for all the tests. Each page has its own storage, cache and clock."""
    from playwright.async_api import async_playwright, expect

    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=chromium_path, args=[*QUIET_FLAGS, *OBS_FLAGS, *PLAIN_FLAGS]
        )
        yield browser
        await browser.close()


async def watched_page(browser, errors, width=1920, height=1080):
    """A page in a context of its own. Its script errors and CSP violations are added to `errors`."""

    def note_violation(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    page = await browser.new_page(viewport={"width": width, "height": height})
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: errors.append(error.stack or error.message))
    page.on("console", note_violation)
    return page


@pytest.fixture
async def new_page(browser):
    """`await new_page(width, height)` opens a page. A script error or a CSP violation fails the test."""
    pages, errors = [], []

    async def open_page(*size):
        pages.append(await watched_page(browser, errors, *size))
        return pages[-1]

    yield open_page
    for page in pages:
        await page.context.close()
    assert errors == []


@pytest.fixture
async def page(new_page):
    """A blank page of 1920×1080."""
    return await new_page()

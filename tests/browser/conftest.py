"""One Chromium for the whole run, and windows that fail their test on any page error."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from rules.games import GAMES
from tests.browser.sampler import SCENARIO, Sampler
from tests.serving import Served

# Browsers trust localhost. Under any other name they hold back what a phone on plain http lacks.
HOST_NAME = "studsight.test"
PHONE, PHONE_SIDEWAYS, LAPTOP = (360, 640), (640, 360), (1280, 720)
PATIENCE_MS = 60_000
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
UNWANTED_FEATURES = (
    # The browser's own toolbar, which costs more for each window than our page does.
    "InitialWebUI,PreloadTopChromeWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "WebUIOmniboxFullPopup,SpareRendererForSitePerProcess,"
    # Playwright turns these off too, but our list replaces its own.
    "AimEnabled,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter,NetworkTimeServiceQuerying,"
    "OptimizationHints,PaintHolding,PreconnectToSearch"
)
BROWSER_FLAGS = [
    f"--disable-features={UNWANTED_FEATURES}",
    f"--host-resolver-rules=MAP {HOST_NAME} 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def by_name(url):
    """A loopback address, under the made-up host name."""
    parts = urlsplit(url)
    return parts._replace(netloc=f"{HOST_NAME}:{parts.port}").geturl()


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    if path is None:
        reason = "No Chromium or Chrome on PATH: install one to run the browser tests."
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=BROWSER_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """open_page(url, size) is a new device. `prepare(page)` runs before it loads."""
    contexts, errors = [], []

    def note_console(message):
        # A refusal (409) or a dropped link is logged by the browser, and is no fault of the page.
        is_network = "Failed to load resource" in message.text or "WebSocket connection" in message.text
        is_missing_file = "/web/" in message.location["url"] and "status of 404" in message.text
        if message.type == "error" and (is_missing_file or "status of 500" in message.text or not is_network):
            errors.append(f"{message.text} at {message.location['url']}")

    def open_one(url, size=PHONE, prepare=None, **options):
        context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            has_touch=size != LAPTOP,
            reduced_motion="reduce",
            **options,
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.on("console", note_console)
        if prepare:
            prepare(page)
        page.goto(by_name(url))
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert not errors, "\n".join(errors)


@pytest.fixture
def sampler_rules(monkeypatch):
    """What `room.start` needs for a game of the sampler."""
    monkeypatch.setitem(GAMES, Sampler.about.id, Sampler())
    return Sampler.about.id, SCENARIO


@pytest.fixture
def sampler(tmp_path, sampler_rules):
    """The server, in a game of the sampler that is played with real dice."""
    with Served(tmp_path) as served:
        served.room.start(*sampler_rules, real_dice=True)
        yield served

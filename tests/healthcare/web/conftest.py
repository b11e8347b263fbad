import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from tests.needs import headless_chromium


@pytest.fixture
def page(empty, live_server, monkeypatch):
    """Chromium on a phone's screen. `trouble` gathers its errors, and its requests to any other host."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop on this thread.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=headless_chromium())
        page = browser.new_page(base_url=live_server.url, viewport={"width": 390, "height": 844})
        page.clock.install()
        page.trouble = []
        page.on("pageerror", lambda error: page.trouble.append(error))
        page.on("console", lambda message: message.type == "error" and page.trouble.append(message.text))
        page.on("request", lambda request: request.url.startswith(live_server.url) or page.trouble.append(request.url))
        expect.set_options(timeout=20_000)
        yield page
        browser.close()
        connections.close_all()

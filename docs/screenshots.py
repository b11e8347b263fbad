"""Takes the manual's pictures from the demo: `make screenshots`."""

import shutil
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from harness.installation import PATIENCE_S, environment_with, free_port, running, script
from healthcare.operations.demo import cast

FOLDER = Path(__file__).parent / "pictures"
PHONE = ViewportSize(width=390, height=760)
DESKTOP = ViewportSize(width=1200, height=1100)
GAP_PX = 16


def main() -> None:
    port = free_port()
    with running([script("mien"), "demo", f"--port={port}"], environment_with(), port), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        caregiver, clinician, administrator = (signed_in(browser, port, role) for role in cast.STAFF)
        caregiver.get_by_role("button", name="I'm going").wait_for(timeout=PATIENCE_S * 1000)
        caregiver.wait_for_timeout(60_000)  # Until everyone in view has been read for a minute.
        save("ward", shot(caregiver, ViewportSize(width=1200, height=1420)))
        save("caregivers", *a_caregivers_phone(caregiver))
        save("clinicians", a_residents_month(clinician))
        follow(administrator, "Sensors")
        save("administrators", shot(administrator, ViewportSize(width=1200, height=520)))


def a_caregivers_phone(page: Page) -> list[Image.Image]:
    ward = shot(page, PHONE)
    follow(page, f"Note : {cast.DISTRESSED.name}")
    note = shot(page, PHONE)
    follow(page, "Handover")
    page.get_by_role("heading", name="Had a hard time").evaluate("heading => scrollTo(0, heading.offsetTop - 36)")
    return [ward, note, shot(page, PHONE)]


def a_residents_month(page: Page) -> Image.Image:
    follow(page, "Ingrid Solberg", "Month")
    page.locator(".chart .heatmaplayer image").wait_for()
    return shot(page, DESKTOP)


def signed_in(browser: Browser, port: int, role: str) -> Page:
    page = browser.new_page(base_url=f"http://127.0.0.1:{port}", viewport=DESKTOP)
    page.goto("/")
    page.get_by_label("User name").fill(role)
    page.get_by_label("Password").fill(cast.PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    return page


def follow(page: Page, *links: str) -> None:
    for name in links:
        page.get_by_role("link", name=name).first.click()
        page.wait_for_load_state()


def shot(page: Page, size: ViewportSize) -> Image.Image:
    page.set_viewport_size(size)
    page.mouse.move(0, 0)
    return Image.open(BytesIO(page.screenshot()))


def save(name: str, *shots: Image.Image) -> None:
    """Side by side, and with a palette, which makes the file a third of the size."""
    step = shots[0].width + GAP_PX
    sheet = Image.new("RGB", (len(shots) * step - GAP_PX, shots[0].height), "#7c8888")
    for index, each in enumerate(shots):
        sheet.paste(each, (index * step, 0))
    FOLDER.mkdir(exist_ok=True)
    sheet.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        FOLDER / f"{name}.png", optimize=True
    )


if __name__ == "__main__":
    main()

"""The screens that stay open all shift, in Chromium."""

import pytest
from playwright.sync_api import expect

from healthcare.home.services import add_room
from healthcare.sensors.models import Screen
from healthcare.timeline.models import Note
from tests.healthcare.calling import distressed
from tests.healthcare.web.browsing import MARKUP_NAME, borrow_the_sign_in, check_the_screen, sign_in

SPILLING = """cards => cards.filter(card => [...card.children].some(line => {
    const [inner, outer] = [line, card].map(each => each.getBoundingClientRect());
    return inner.top < outer.top || inner.bottom > outer.bottom || inner.left < outer.left || inner.right > outer.right;
})).map(card => card.innerText)"""
COUNT_TONES = """
window.tones = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { tones += this.context.state === "running"; start.call(this, at); };
"""

# What WebKit does: a wake lock needs a tap, once for each page load, and there is an audio session.
AS_SAFARI = """
let wasTapped = false;
addEventListener("click", () => { wasTapped = true; }, true);
navigator.audioSession = {type: "auto"};
navigator.wakeLock.request = async () => {
    if (!wasTapped || window.savesPower) throw new DOMException("Permission was denied", "NotAllowedError");
    return (window.lock = {released: false, release() { this.released = true; }});
};
"""


def polls(ward, page, seconds=5):
    ward.wait(seconds=seconds)
    with page.expect_response("**/live/") as reply:
        page.clock.fast_forward(seconds * 1000)
    reply.value.finished()


def test_a_caregivers_day(ward, page):
    ada = ward.admit(MARKUP_NAME)
    ada.has_shown("neutral", minutes=20)
    sign_in(page, ward.caregiver)

    page.get_by_role("link", name="Note : Ada").click()
    page.get_by_role("button", name="Pain").click()
    expect(page.get_by_role("heading", name="No open alerts")).to_be_visible()
    page.get_by_role("link", name="Correct it").click()
    page.get_by_label("Meal").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Note : Ada").click()
    page.get_by_role("link", name="Meal").click()
    page.get_by_role("button", name="Remove this note").click()
    page.get_by_role("button", name="Put it back").click()
    page.get_by_role("link", name="Ward").first.click()

    page.get_by_role("link", name="Note : Ada").click()
    page.get_by_text("It was earlier").click()
    page.get_by_label("A few words").fill("Her son came\n2 hours")
    page.get_by_label("When?").fill("2027-01-12T09:30")
    page.get_by_label("When?").press("Enter")
    expect(page.get_by_text("Tap one of these")).to_be_visible()
    page.get_by_role("button", name="Activity").click()
    page.get_by_role("button", name="Pause : Ada").click()
    page.get_by_role("button", name="Resume : Ada").click()
    expect(page.get_by_role("button", name="Pause : Ada")).to_be_visible()
    assert [note.kind for note in Note.objects.order_by("at")] == ["activity", "meal"]

    ada.has_shown("sad", minutes=10)
    polls(ward, page)
    page.get_by_role("button", name="I'm going").click()
    page.get_by_role("link", name="Say what you found").click()
    page.get_by_label("Needed something").check()
    page.get_by_label("What helped").fill("Tea")
    page.get_by_role("button", name="Close the alert").click()

    page.get_by_role("link", name="Handover").click()
    hard_time = page.locator("section", has_text="Had a hard time")
    expect(hard_time).to_contain_text("Needed something")
    assert "Activity: Her son came\n2 hours" in hard_time.inner_text()
    check_the_screen(page)
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_have_count(0)
    expect(page.get_by_text("Printed by Cara")).to_be_visible()
    assert "What helped Tea" in ward.caregiver.sees("resident", ada.pk)


def test_an_update_moves_neither_the_focus_nor_what_is_being_read(ward, ada, page):
    others = [ward.admit(f"Resident {letter}") for letter in "BCDEFGHIJK"]
    sign_in(page, ward.caregiver)
    page.evaluate("document.body.style.overflowAnchor = 'none'")  # As in Safari, which keeps no place by itself.
    pause = page.locator(f"#pause-{others[6].pk}")
    pause.focus()
    pause.evaluate("button => { button.scrollIntoView({block: 'center'}); button.isTheSame = true; }")
    top = pause.bounding_box()["y"]

    ada.has_shown("sad", minutes=10)
    polls(ward, page)
    expect(page.get_by_role("link", name="1 resident needs someone")).to_be_in_viewport()
    expect(pause).to_be_focused()
    assert (pause.evaluate("button => button.isTheSame"), pause.bounding_box()["y"]) == (
        True,
        pytest.approx(top, abs=1),
    )
    page.get_by_role("link", name="1 resident needs someone").click()
    expect(page.get_by_role("button", name="I'm going")).to_be_in_viewport()


def test_an_updated_page_is_what_was_sent_whatever_it_held_before(ward, page):
    sign_in(page, ward.caregiver)
    wrong = page.evaluate("""() => {
        let seed = 1;
        const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
        const tree = (path) => [..."abcd"].sort(() => below(3) - 1).slice(below(4)).map((key) => {
            const [tag, id] = [["div", "span"][below(2)], below(2) ? ` id="${path}${key}"` : ""];
            const inside = path.length < 3 ? tree(path + key) : below(3);
            return below(4) ? `<${tag} class="c${below(2)}"${id}>${inside}</${tag}>` : ` ${key} `;
        }).join("");
        const [shown, sent] = [document.createElement("div"), document.createElement("div")];
        return Array.from({length: 500}, () => tree("n")).filter((html) => {
            sent.innerHTML = html;
            morphChildren(shown, sent.cloneNode(true));
            return !shown.isEqualNode(sent);
        });
    }""")
    assert wrong == []


def test_the_chime_sounds_until_someone_is_going_and_when_the_screen_is_cut_off(ward, ada, page):
    def has_played(tones):
        expect(page.locator("#live")).not_to_have_class("htmx-request")
        page.clock.run_for(1000)
        assert page.evaluate("tones") == tones

    page.add_init_script(COUNT_TONES + AS_SAFARI)
    sign_in(page, ward.caregiver)
    page.get_by_role("button", name="Sound is off").click()
    expect(page.get_by_role("button", name="Sound is on")).to_be_visible()
    has_played(1)

    page.evaluate("audio.suspend()")
    expect(page.get_by_role("button", name="No sound until you tap")).to_be_visible()
    page.get_by_role("heading", name="No open alerts").click()
    expect(page.get_by_role("button", name="Sound is on")).to_be_visible()

    ada.has_shown("sad", minutes=10)
    polls(ward, page)
    expect(page.get_by_role("article")).to_be_visible()
    has_played(4)
    polls(ward, page, seconds=60)
    has_played(7)

    ward.clinician.post("alert-going", ada.open_alert().pk)
    polls(ward, page)
    expect(page.get_by_role("heading", name="Someone is going")).to_be_visible()
    polls(ward, page, seconds=60)
    has_played(7)

    page.context.set_offline(True)
    page.clock.fast_forward(25_000)
    expect(page).to_have_title("(Out of date) Ward · Mien")
    has_played(9)
    page.context.set_offline(False)

    page.reload()
    page.evaluate("audio.resume()")
    page.get_by_role("button", name="Tap to keep the screen on").click()
    expect(page.get_by_role("button", name="Sound is on")).to_be_visible()
    assert page.evaluate("navigator.audioSession.type") == "playback"
    page.evaluate("lock.release(); savesPower = true")
    expect(page.get_by_role("button", name="Sound until the screen locks")).to_be_visible()
    before = page.evaluate("tones")
    ward.wait(hours=13)
    page.clock.fast_forward(60_000)
    expect(page.get_by_role("heading", name="You are signed out")).to_be_visible()
    page.clock.run_for(1000)
    assert page.evaluate("tones") == before + 2


def test_the_wards_first_load_is_under_150_kb_with_a_large_unit(ward, page):
    for number in range(60):
        ward.admit(f"Resident {number}")
    ward.caregiver.is_let_in()
    borrow_the_sign_in(page, ward.caregiver.browser)
    loaded = []
    page.on("requestfinished", lambda request: loaded.append(request))
    page.goto("/ward/", wait_until="networkidle")
    expect(page.locator(".tile")).to_have_count(60)
    sizes = [request.sizes() for request in loaded]
    assert 50_000 < sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes) < 150_000


def test_a_wall_screen_from_pairing_to_revoking(ward, ada, page):
    sign_in(page, ward.administrator)
    page.get_by_text("More").click()
    page.get_by_role("link", name="Wall screens").click()
    page.get_by_role("link", name="Add a screen").click()
    page.get_by_label("Name").fill("Nurses' station")
    page.get_by_label("Garden").check()
    page.get_by_role("button", name="Get the pairing code").click()
    code = page.locator("#code").inner_text()
    check_the_screen(page)

    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/wall/")
    page.get_by_label("Pairing code").fill(code)
    page.get_by_role("button", name="Pair").click()
    expect(page.get_by_text("No open alerts")).to_be_visible()
    page.wait_for_load_state()
    for name in ("Rose Garden 12", "The Old Library Suite, Second Floor West", *"2345"):
        distressed(ward.admit("Bo", room=add_room(ward.unit, name)))
    ada.has_shown("sad", minutes=10)
    polls(ward, page)
    expect(page.locator("#calls")).to_contain_text("Room 1")
    assert page.locator("#calls li").evaluate_all(SPILLING) == []
    check_the_screen(page)

    page.context.set_offline(True)
    page.clock.fast_forward(25_000)
    expect(page.locator("#stale")).to_be_visible()
    assert page.locator("#stale").bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    page.context.set_offline(False)
    ward.administrator.post("screen-remove", Screen.objects.get().pk)
    page.clock.fast_forward(5000)
    expect(page.get_by_text("This screen is no longer paired")).to_be_visible()

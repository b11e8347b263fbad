import random
import re
import unicodedata
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from functools import partial
from html import unescape

import pypdfium2
import pytest
import typst

from healthcare.alerts import changes
from healthcare.exports.report import charts, fonts
from healthcare.exports.report.colours import colour, heat
from healthcare.home.services import add_room
from healthcare.residents.models import Stay
from healthcare.timeline.notes import add_note
from healthcare.timeline.rules import QUARTER_HOUR, Tally
from healthcare.timeline.summaries import add_quarter_hours
from healthcare.timeline.trends import trend
from healthcare.timeline.words import MIX_WORDS
from tests import needs
from tests.healthcare.story import text_of
from tests.healthcare.timeline.days import has_lived

WEEKS = {"first": "2026-12-16", "last": "2027-01-12"}


def words_of(pdf):
    text = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
    return " ".join("".join(each for each in text if unicodedata.category(each) != "Cf").split())


def lefts_of(pdf, letters):
    """How far from the left edge each letter first stands."""
    page = pypdfium2.PdfDocument(pdf)[0].get_textpage()
    text = [chr(pypdfium2.raw.FPDFText_GetUnicode(page, at)) for at in range(page.count_chars())]
    return [page.get_charbox(text.index(letter))[0] for letter in letters]


@pytest.fixture
def eased(ward, ada):
    """Four weeks of afternoons: a third distressed until a new medicine on 29 December, and a tenth after."""
    Stay.objects.update(starts_at=datetime(2026, 1, 1, tzinfo=UTC))
    changed = datetime(2026, 12, 29, 12, tzinfo=UTC)
    tallies = {}
    for day in range(-13, 14):
        sad = (30 if day < 0 else 9) + day % 3 - 1
        tally = Tally(Counter(sad=sad, neutral=90 - sad), models=Counter({"m-1": 90}), negative=sad)
        tallies |= {changed + timedelta(days=day) + each * QUARTER_HOUR: tally for each in range(8)}
    add_quarter_hours(ada.pk, tallies)
    return add_note(ada.pk, "medication", by=ward.caregiver.user, at=changed, text="Paracetamol #emph[1 g] *daily*")


def test_a_report_has_charts_the_before_and_after_and_its_limits(desk, ada, eased):
    words = words_of(desk.report(ada, **WEEKS))
    for said in (
        "Ada Berg",
        "Face read 54 h Coverage 8% Looked distressed 21%",
        "Distress against their usual",
        "Time of day",
        "The mix of expressions",
        "Before and after 29 Dec 2026 Looked distressed less after",
        "Paracetamol #emph[1 g] *daily*",
        "33% of the time read on 13 days before 29 Dec 2026, and 10% on 13 days after",
        "cannot tell calm from drowsy",
        "Time zone Europe/Oslo",
        "Model m-1",
    ):
        assert said in words
    assert "imulated" not in words


def test_it_compares_around_a_chosen_day_or_note_and_declines_with_too_little(ward, desk, ada, eased):
    visit = add_note(ada.pk, "visit", by=ward.caregiver.user, at=datetime(2027, 1, 9, 23, 30, tzinfo=UTC), text="Son")
    assert "Before and after 22 Dec 2026" in words_of(desk.report(ada, **WEEKS, compare_at="2026-12-22"))
    declined = words_of(desk.report(ada, **WEEKS, note=visit.pk))
    assert "Before and after 10 Jan 2027 Mien cannot compare these days" in declined
    assert "not both" in text_of(desk.asks_for("pdf", ada, compare_at="2026-12-22", note=visit.pk))


def test_a_units_report_of_any_range_says_who_was_not_read_and_that_it_is_simulated(ward, desk, eased):
    ward.home.simulated = True
    ward.home.save()
    ward.admit("Bo " + "Longname" * 18, room=add_room(ward.unit, "12"))
    pdf = desk.report(ward.unit, first="1900-01-01", last="2200-01-01")
    words = words_of(pdf)
    assert all(said in words for said in ("0 min 0% not read", "cannot say how this time went", "A column is 7 days"))
    assert words.count("Simulated home") > len(pypdfium2.PdfDocument(pdf))


def test_names_in_any_script_are_printed_and_run_in_their_own_direction(ward, desk):
    if fonts.missing_scripts():
        needs.missing(f"fonts (apt-get install {fonts.PACKAGES})")
    names = ["ورد", "שרה", "कमल", "李秀英", "さくら", "김민수", "Nguyễn", "Ελένη"]
    for name in names:
        ward.admit(name, sensor=False)
    pdf = desk.report(ward.unit)
    words = words_of(pdf)
    assert "no font" not in words
    assert set("".join(names)) <= set(words)
    for name in names[:4]:
        lefts = lefts_of(pdf, name)
        assert lefts == sorted(lefts, reverse=name in ("ورد", "שרה"))


def test_a_character_that_no_font_has_is_announced_and_shown_by_number(ward, desk, monkeypatch):
    monkeypatch.setattr(typst, "Fonts", partial(typst.Fonts, include_system_fonts=False))
    assert {"Chinese", "Devanagari", "Korean"} <= set(fonts.missing_scripts())
    words = words_of(desk.report(ward.admit('李 "Lee" क्षि \ue000\ufffe\x01')))
    assert "no font for some characters" in words
    assert '[U+674E] "Lee" [U+0915]' in words


def test_no_text_keeps_a_report_from_being_made(ward, desk, ada):
    chance = random.Random(0)
    blocks = [range(1, 0x3100), range(0xE000, 0x10000), range(0x1F000, 0x1FB00), range(0xE0000, 0xE0200)]
    for _ in range(20):
        text = "".join(chr(chance.choice(chance.choice(blocks))) for _ in range(30))
        add_note(ada.pk, "visit", by=ward.caregiver.user, text=text)
    assert "no font for some characters" in words_of(desk.report(ada))


def test_it_warns_as_the_screen_does_when_a_calmer_resident_is_seen_much_less(ward, desk, ada):
    has_lived(ada, range(15, 28), 0.3)
    has_lived(ada, range(1, 14), 0.1, hours=range(9, 14))
    assert "They may be sleeping more" in ward.clinician.sees("before-and-after", ada.pk, on="2026-12-29")
    assert "They may be sleeping more" in words_of(desk.report(ada, **WEEKS, compare_at="2026-12-29"))


def test_a_report_and_the_screen_draw_a_month_on_one_scale_with_the_same_expressions(ward, ada, eased):
    page = ward.clinician.get("resident", ada.pk, view="month")
    screen = {chart.id: chart for chart in page.context["charts"]}
    days = page.context["history"].range
    month = trend(ada.pk, days.periods[0].date, days.periods[-1].date)
    printed = charts.distress(charts.Axis(days), month, charts.Marks([], []))
    ticks = ["0%", "10%", "20%", "30%", "40%"]
    assert [label for _, label in printed["ticks"]] == [f"{y}%" for y in screen["share"].y_axis["tickvals"]] == ticks
    printed = charts.mix(charts.Axis(days))
    assert (
        [key["label"] for key in printed["legend"]]
        == list(screen["mix"].legend)
        == ["Other distress", "Looked neutral"]
    )


def test_every_expression_has_a_colour_of_its_own_in_print():
    assert len({colour(f"series-{name}") for name in MIX_WORDS}) == len(MIX_WORDS)


def test_the_printed_heat_map_runs_through_the_screens_colours():
    assert [heat(percent) for percent in (0, 30, 50, 100)] == [colour(f"heat-{index}") for index in (0, 2, 3, 3)]


def test_a_report_ordered_from_a_before_and_after_compares_the_same_days(ward, desk, ada, eased):
    page = ward.clinician.get("before-and-after", ada.pk, on="2026-12-29", days=7)
    link = unescape(re.search(r'href="([^"]*compare_at[^"]*)"', page.text)[1])
    form = ward.clinician.browser.get(link).context["form"]
    offered = {name: form[name].value() for name in ("first", "last", "compare_at", "compare_days")}
    sentence = page.context["compared"].chart.sentence
    assert "on 7 days before" in sentence
    assert sentence in words_of(desk.report(ada, **offered))


def test_a_slow_change_and_its_review_are_in_every_format(ward, desk, ada, eased):
    change = ada.resident.changes.create(noticed_on=date(2026, 12, 20), usual_share=0.1, recent_share=0.3)
    changes.review(change, by=ward.clinician.user, note="Toothache")
    said = "Since 20 Dec 2026 Lately looked distressed for 30% of the time seen; usually 10%. Toothache Clive, 12 Jan"
    assert said in words_of(desk.report(ada))
    [row] = desk.csv(ada, "slow_changes", **WEEKS)
    assert (row["date"], row["review"], row["reviewed_by"]) == ("2026-12-20", "Toothache", "Clive")
    assert "Toothache" in list(desk.workbook(ada, **WEEKS)["Slow changes"].values)[1]
    assert [{"text": "Review: Toothache"}] in [
        each["resource"].get("note") for each in desk.bundle(ada, **WEEKS)["entry"]
    ]


def test_tamil_is_set_in_its_own_font_and_long_words_stay_on_the_page(ward, desk):
    if fonts.missing_scripts():
        needs.missing(f"fonts (apt-get install {fonts.PACKAGES})")
    person, link = ward.admit("வெங்கடேஸ்வரி " + "Longname" * 9), "https://example.org/" + "a1b2c3" * 40
    add_note(person.pk, "visit", by=ward.caregiver.user, text=f"See {link} from the gastroenterologist")
    pdf = desk.report(person)
    assert (b"NotoSansTamil" in pdf, b"Grantha" in pdf) == (True, False)
    assert link in words_of(pdf).replace(" ", "")
    assert "gastroenterologist" in words_of(pdf)
    for page in pypdfium2.PdfDocument(pdf):
        text = page.get_textpage()
        assert max(text.get_charbox(at)[2] for at in range(text.count_chars())) < page.get_width() - 40

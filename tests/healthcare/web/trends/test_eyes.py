from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from importlib import import_module
from zoneinfo import ZoneInfo

import plotly.graph_objects as go
import pytest
from django.apps import apps

from harness.simulated_changes import tally_of
from healthcare.exports import selection
from healthcare.exports.report import pdf
from healthcare.residents.models import Stay
from healthcare.residents.queries import with_beds
from healthcare.timeline.models import Day, QuarterHour
from healthcare.timeline.rules import SLOT
from healthcare.timeline.services import record
from healthcare.timeline.summaries import add_quarter_hours
from recognition.reading import Eyes
from tests.healthcare.exports.test_report import words_of
from tests.healthcare.story import ZONE, reading_of, text_of
from tests.healthcare.timeline.days import TODAY, has_lived

CHANGE = TODAY - timedelta(days=8)
NOON = datetime(2027, 1, 11, 11, tzinfo=UTC)


def has_calmed(person, closed_after, *, nights_after=False):
    """For a week on each side. By day the eyes were read in 60 slots of 90, and before the change closed in 12."""
    Stay.objects.update(starts_at=datetime(2026, 1, 1, tzinfo=UTC))
    quarters = {}
    for offset in range(-7, 8):
        negative, closed = (27, 12) if offset < 0 else (9, closed_after)
        for hour in [*range(10, 18), *([1, 2, 3, 23] if offset < 0 or nights_after else [])]:
            at = datetime.combine(CHANGE + timedelta(days=offset), time(hour), ZoneInfo(ZONE)).astimezone(UTC)
            shut = closed + offset % 3 - 1 if 10 <= hour < 18 else 60 * (offset > 0)
            quarters[at] = replace(tally_of(90, negative + offset % 2), eyes_read=60, eyes_closed=shut)
    add_quarter_hours(person.pk, quarters)


def test_calmer_with_the_eyes_closed_more_is_called_drowsier_on_screen_and_on_paper(ward, ada):
    has_calmed(ada, closed_after=36)
    page = ward.clinician.get("before-and-after", ada.pk, on=CHANGE, days=7)
    chosen = selection.of_resident(with_beds(Stay.objects.all()).get(), CHANGE - timedelta(days=7), TODAY)
    for said in (text_of(page), words_of(pdf.render(chosen, CHANGE, 7, lambda rows: None))):
        assert "Looked distressed less after" in said
        assert "But by day, the eyes were closed more: 20% before, and 60% after. They may be drowsier" in said
        assert "Eyes closed more after" in said
        assert "It has not been tested on real older people" in said
        assert "asleep" not in said
    assert go.Figure(page.context["compared"].eyes_chart.figure).data


def test_closing_the_eyes_more_at_night_is_not_drowsiness(ward, ada):
    has_calmed(ada, closed_after=12, nights_after=True)
    page = ward.clinician.sees("before-and-after", ada.pk, on=CHANGE, days=7)
    assert "closed for 20% before and 20% after: no clear difference" in page
    assert "drowsier" not in page
    week = ward.clinician.get("resident", ada.pk, view="week")
    assert "By day (06:00\N{EN DASH}22:00), the eyes were read for 8 h, and were closed for 20%" in text_of(week)
    dots = week.context["charts"][-1].traces[0]["y"]
    assert [round(each) for each in dots if each is not None] == [22, 18, 20, 22, 18, 20]


def test_days_with_no_reading_of_the_eyes_are_not_shown_as_open(ward, ada):
    has_lived(ada, range(1, 16), 0.1)
    assert "Eyes closed" not in ward.clinician.sees("resident", ada.pk, view="month")
    assert "The eyes were read too little" in ward.clinician.sees("before-and-after", ada.pk, on=CHANGE, days=7)


@pytest.fixture
def dozed(ada):
    """Ten minutes closed, five open and five in doubt. Five more were closed, but provisional."""
    seen = [replace(reading_of("neutral"), eyes=eyes) for eyes in (Eyes.CLOSED, Eyes.CLOSED, Eyes.OPEN, None)]
    seen.append(replace(reading_of("neutral", calibrated=False), eyes=Eyes.CLOSED))
    record(ada.pk, [(NOON + slot * SLOT, seen[slot // 30]) for slot in range(150)])


def test_doubtful_and_provisional_eyes_count_on_neither_side(ward, ada, dozed):
    day = ward.clinician.sees("resident", ada.pk, day="2027-01-11")
    assert "The eyes were read for 15 min, and were closed for 67% of that." in day


def test_the_upgrade_counts_the_eyes_of_the_observations_that_are_kept(dozed):
    def stored():
        return [list(table.objects.order_by("pk").values()) for table in (QuarterHour, Day)]

    counted = stored()
    QuarterHour.objects.update(eyes_read=0, eyes_closed=0)
    Day.objects.update(eyes_read=0, eyes_closed=0, eyes_read_by_hour=[0] * 24, eyes_closed_by_hour=[0] * 24)
    import_module("healthcare.timeline.migrations.0004_eyes").count_the_eyes(apps, None)
    assert stored() == counted

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from healthcare.timeline.nights import night_in
from healthcare.timeline.rules import SLOT
from healthcare.timeline.services import record
from recognition.reading import Eyes
from tests.healthcare.story import reading_of

DUSK = datetime(2027, 1, 11, 21, tzinfo=UTC)
NO_SENSOR = "No sensor at the bed"


def showed(person, start, minutes, expression, eyes):
    reading = replace(reading_of(expression), eyes=eyes)
    record(person.pk, [(start + slot * SLOT, reading) for slot in range(6 * minutes)])


def night_of(ward, **span):
    night = ward.caregiver.get("handover", **span).context["night"]
    return night and {line.name: (line.remark, *line.times) for line in night.lines}


def test_the_morning_handover_has_each_residents_night(ward, ada):
    bo, _ = ward.admit("Bo"), ward.admit("Cy")
    ada.add_bed_sensor(), bo.add_bed_sensor()
    showed(ada, DUSK - timedelta(minutes=10), 40, "neutral", Eyes.CLOSED)
    showed(ada, DUSK + timedelta(hours=7, minutes=48), 20, "pain", Eyes.OPEN)
    showed(bo, DUSK + timedelta(hours=3), 5, "neutral", None)

    whole = {"Ada Berg": ("", "42 min", "30 min", "12 min"), "Bo": ("", "5 min", "not known", "none seen")}
    assert night_of(ward) == night_of(ward, hours=8) == whole | {"Cy": (NO_SENSOR,)}
    page = ward.caregiver.sees("handover")
    assert "The night Mon 11 Jan, 22:00 to Tue 12 Jan, 06:00" in page
    assert f"{NO_SENSOR}Not seen at all." in page
    assert "asleep" not in page
    assert night_of(ward, hours=3) is None


def test_someone_who_came_this_morning_had_no_night_here_unlike_one_who_changed_rooms(ward, ada):
    morning = DUSK + timedelta(hours=11)
    ward.admit("Bo").resident.stays.update(starts_at=morning)
    ada.resident.stays.update(ends_at=morning)
    ada.resident.stays.create(room=ada.chair.room, starts_at=morning)
    assert list(night_of(ward)) == ["Ada Berg"]


def test_the_ward_and_the_residents_page_say_when_only_the_chair_has_a_sensor(ward, ada):
    def says_so(person):
        return NO_SENSOR in ward.caregiver.sees("ward"), NO_SENSOR in ward.caregiver.sees("resident", person.pk)

    assert says_so(ada) == (True, True)
    at_the_bed = ada.add_bed_sensor()
    assert says_so(ada) == (False, False)
    assert says_so(ward.admit("Bo", sensor=False)) == (False, False)
    at_the_bed.sensor.placements.update(ends_at=DUSK)
    assert says_so(ada) == (True, True)


@given(
    st.integers(1_700_000_000, 1_900_000_000).map(lambda seconds: datetime.fromtimestamp(seconds, UTC)),
    st.integers(1, 72),
    st.sampled_from(["Europe/Oslo", "America/Havana", "Asia/Kathmandu"]).map(ZoneInfo),
)
def test_a_night_follows_the_wall_clock_and_a_whole_day_always_has_one(end, hours, zone):
    start = end - timedelta(hours=hours)
    if not (night := night_in(start, end, zone)):
        assert hours < 24
        return
    dusk, dawn = night
    assert (f"{dusk.astimezone(zone):%H:%M}", f"{dawn.astimezone(zone):%H:%M}") == ("22:00", "06:00")
    assert timedelta(hours=3) < end - dusk < timedelta(hours=30)
    assert dawn > start

from datetime import UTC, date, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices.wire import Sight
from healthcare.timeline.models import Day, QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, Tally, day_bounds, floor
from healthcare.timeline.services import record
from recognition.reading import Reading, Status
from tests.healthcare.story import at_once, reading_of

zones = st.sampled_from(["Europe/Oslo", "America/Havana", "Asia/Kathmandu", "Australia/Lord_Howe"]).map(ZoneInfo)
moments = st.integers(1_700_000_000, 1_900_000_000).map(lambda seconds: datetime.fromtimestamp(seconds + 0.5, UTC))


@given(moments, zones)
def test_slots_nest_in_quarter_hours_and_those_in_local_days(moment, zone):
    local = moment.astimezone(zone)
    start, end = day_bounds(local.date(), zone)
    slot, quarter = floor(local, SLOT), floor(local, QUARTER_HOUR)
    assert start <= quarter <= slot <= moment < slot + SLOT <= quarter + QUARTER_HOUR <= end


@pytest.mark.parametrize("seed", range(3))
def test_summaries_match_the_observations_whatever_order_and_repeats_they_came_in(ada, seed):
    random = Random(seed)
    readings = [
        *(reading_of(expression) for expression in ("sad", "happy", "fear")),
        reading_of("sad", calibrated=False),
        Reading(status=Status.NO_FACE, model=""),
    ]
    oslo_midnight = datetime(2027, 1, 10, 23, tzinfo=UTC)
    for _ in range(30):
        moments = [oslo_midnight + timedelta(seconds=random.randrange(-1000, 1000)) for _ in range(5)]
        record(ada.pk, [(moment, random.choice(readings)) for moment in moments])

    expected = {date(2027, 1, 10): Tally(), date(2027, 1, 11): Tally()}
    for each in ada.resident.observations.all():
        day = date(2027, 1, 10 if each.slot < oslo_midnight else 11)
        expected[day].count(each.status, each.expression, each.calibrated)
    assert {day.date: day.tally for day in Day.objects.all()} == expected
    assert Tally.total(quarter.tally for quarter in QuarterHour.objects.all()) == Tally.total(expected.values())


@pytest.mark.parametrize("bed_reports_first", [True, False])
def test_two_sensors_give_one_observation_and_the_one_that_saw_a_face_wins(ward, ada, bed_reports_first):
    reports = [(ada.add_bed_sensor(), Sight.NOBODY), (ada.agent, "sad")]
    for agent, look in reports if bed_reports_first else reversed(reports):
        agent.sends(look)
        ward.work()
    assert ada.observed() == ["sad"]
    assert (Day.objects.get().expressions, Day.objects.get().gaps) == ({"sad": 1}, {})


def test_no_reading_is_kept_while_another_sensor_sees_company(ward, ada):
    ada.agent.sends("sad")
    ada.add_bed_sensor().sends(Sight.SEVERAL_PEOPLE)
    ward.work()
    assert ada.observed() == ["several_people"]


def test_workers_recording_at_once_lose_no_count(ada):
    start = datetime(2027, 1, 11, 12, tzinfo=UTC)
    at_once(*(lambda slot=slot: record(ada.pk, [(start + slot * SLOT, reading_of("sad"))]) for slot in range(6)))
    assert QuarterHour.objects.get().tally.negative == Day.objects.get().tally.negative == 6

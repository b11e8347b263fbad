from collections import defaultdict
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices.wire import Sight
from healthcare.home.models import Home
from healthcare.timeline.models import Day, QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, Hours, Tally, day_bounds, floor
from healthcare.timeline.services import delete_between, record
from recognition.reading import USUAL_DISTRESS, Eyes, Reading, Status
from tests.healthcare.story import at_once, reading_of

zones = st.sampled_from(["Europe/Oslo", "America/Havana", "Asia/Kathmandu", "Australia/Lord_Howe"]).map(ZoneInfo)
moments = st.integers(1_700_000_000, 1_900_000_000).map(lambda seconds: datetime.fromtimestamp(seconds + 0.5, UTC))


@given(moments, zones)
def test_slots_nest_in_quarter_hours_and_those_in_local_days(moment, zone):
    local = moment.astimezone(zone)
    start, end = day_bounds(local.date(), zone)
    slot, quarter = floor(local, SLOT), floor(local, QUARTER_HOUR)
    assert start <= quarter <= slot <= moment < slot + SLOT <= quarter + QUARTER_HOUR <= end


@pytest.mark.parametrize(("seed", "zone"), [(0, "Europe/Oslo"), (1, "Asia/Kathmandu"), (2, "America/St_Johns")])
def test_summaries_match_the_observations_through_any_repeats_replacements_and_deletions(ada, seed, zone):
    Home.objects.update(time_zone=zone)
    random, zone = Random(seed), ZoneInfo(zone)
    readings = [
        *(reading_of(expression) for expression in ("sad", "happy", "fear")),
        *(replace(reading_of("neutral"), eyes=eyes) for eyes in Eyes),
        replace(reading_of("sad", calibrated=False), eyes=Eyes.CLOSED),
        replace(reading_of("anger"), model="m-2"),
        *(Reading(status=status, model="") for status in (Status.NO_FACE, Status.SEVERAL_PEOPLE)),
    ]
    midnight, _ = day_bounds(date(2027, 1, 11), zone)
    for turn in range(40):
        moments = [midnight + timedelta(seconds=random.randrange(-1000, 1000)) for _ in range(8)]
        record(ada.pk, [(moment, random.choice(readings)) for moment in moments])
        if turn % 15 == 0:
            delete_between(ada.pk, moments[0], moments[0] + timedelta(minutes=8))

    quarters, days, hours = defaultdict(Tally), defaultdict(Tally), defaultdict(Hours)
    for each in ada.resident.observations.all():
        one, local = Tally(), each.slot.astimezone(zone)
        one.count(
            each.status,
            each.expression,
            each.model,
            calibrated=each.calibrated,
            negative=each.expression in USUAL_DISTRESS,
            eyes=each.eyes,
        )
        quarters[floor(each.slot, QUARTER_HOUR)].add(one)
        days[local.date()].add(one)
        hours[local.date()].add(local.hour, one)
    assert {quarter.starts_at: quarter.tally for quarter in QuarterHour.objects.all()} == quarters
    assert {day.date: day.tally for day in Day.objects.all()} == days
    assert {day.date: day.hours for day in Day.objects.all()} == hours
    for row in (*QuarterHour.objects.all(), *Day.objects.all()):
        assert (row.readable, row.negative) == (row.tally.readable, row.tally.negative)


def test_a_reading_that_is_replaced_leaves_no_trace_of_its_model(ada):
    noon = datetime(2027, 1, 11, 12, tzinfo=UTC)
    record(ada.pk, [(noon, reading_of("sad"))])
    record(ada.pk, [(noon, Reading(status=Status.SEVERAL_PEOPLE, model=""))])
    assert (Day.objects.get().expressions, Day.objects.get().read_by) == ({}, {})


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


@pytest.mark.parametrize(("distress", "negative"), [(0.6, True), (0.4, False)])
def test_a_doubtful_face_counts_as_read_and_is_judged_by_its_probability(ada, distress, negative):
    doubt = Reading(
        status=Status.UNREADABLE, reason="uncertain", distress=distress, eyes=Eyes.CLOSED, calibrated=True, model="m-1"
    )
    record(ada.pk, [(datetime(2027, 1, 5, 12, tzinfo=UTC), doubt)])
    stored = ada.resident.observations.values_list("expression", "distress", "eyes", "negative")
    assert list(stored) == [("uncertain", distress, "closed", negative)]
    assert Day.objects.values_list("readable", "negative").get() == (1, negative)


def test_a_face_that_the_model_could_not_judge_stays_a_gap(ada):
    lost = Reading(status=Status.UNREADABLE, reason="uncertain", calibrated=True, model="m-1")
    record(ada.pk, [(datetime(2027, 1, 5, 12, tzinfo=UTC), lost)])
    assert Day.objects.values_list("readable", "gaps").get() == (0, {"unreadable": 1})

"""What `load` and `faults` judge by must be able to fail. tests/system/test_faults.py has more."""

from dataclasses import fields, replace

import pytest
from django.db.models import F

from benchmarks import load
from benchmarks.capacity.level import Level
from harness.database import queries
from harness.stress import damage
from healthcare.timeline.models import Day, Observation


def level(**figures):
    return Level(**{field.name: 0 for field in fields(Level)} | figures)


@pytest.mark.parametrize(
    ("figure", "allowed", "too_much"),
    [
        *((count, 0, 1) for count in ("put_off", "failed", "given_up_on", "polls_failed", "queue_at_end")),
        ("p95_s", 1.9, 2),
        ("slowest_poll_s", 0.9, 1),
        ("slowest_alert_s", 4.9, 5),
        ("slowest_alert_s", 4.9, None),
    ],
)
def test_one_failure_of_any_kind_means_that_a_level_does_not_hold(figure, allowed, too_much):
    assert (level(**{figure: allowed}).holds, level(**{figure: too_much}).holds) == (True, False)


def test_overhead_leaves_out_the_reading_and_the_generator_and_needs_every_clip_read():
    ours = level(cpu_ms_a_clip={"web": 2, "reader": 9, "postgresql": 1, "generator": 50}, reading_ms_a_clip=7)
    release = level(cpu_ms_a_clip={"web": 8, "reader": 12, "postgresql": 5, "generator": 1}, reading_ms_a_clip=5)
    assert load.overhead([ours], [release])["overhead_vs_release"] == 0.25
    assert load.overhead([ours], [replace(release, put_off=1)])["overhead_vs_release"] is None


def test_a_clip_that_was_given_up_on_and_a_total_that_is_wrong_both_show(ward, ada):
    for expression in ("sad", "happy"):
        ada.shows(expression, minutes=1)
    assert (damage._wrong_summaries(), queries.errors_after(0)) == (0, 0)
    Day.objects.update(negative=F("negative") - 1)
    assert damage._wrong_summaries() == 1
    assert Observation.objects.update(status="error", expression="", negative=False) == queries.errors_after(0) > 0

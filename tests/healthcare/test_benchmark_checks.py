"""What `load` and `faults` judge by must be able to fail. tests/system/test_faults.py has more."""

from dataclasses import fields

import pytest
from django.db.models import F

from benchmarks.capacity.level import Level
from harness.database import queries
from harness.stress import damage
from healthcare.timeline.models import Day, Observation


@pytest.mark.parametrize("wrong", ["put_off", "failed", "given_up_on", "polls_failed"])
def test_one_failure_of_any_kind_means_that_a_level_does_not_hold(wrong):
    nothing = {field.name: 0 for field in fields(Level)}
    assert (Level(**nothing).holds, Level(**nothing | {wrong: 1}).holds) == (True, False)


def test_a_clip_that_was_given_up_on_and_a_total_that_is_wrong_both_show(ward, ada):
    for expression in ("sad", "happy"):
        ada.shows(expression, minutes=1)
    assert (damage._wrong_summaries(), queries.errors_after(0)) == (0, 0)
    Day.objects.update(negative=F("negative") - 1)
    assert damage._wrong_summaries() == 1
    assert Observation.objects.update(status="error", expression="") == queries.errors_after(0) > 0

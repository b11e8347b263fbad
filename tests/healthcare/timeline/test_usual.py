from datetime import timedelta

import pytest
from django.utils import timezone

from healthcare.residents.resting import store_resting_face
from healthcare.timeline import words
from healthcare.timeline.trends import trend
from tests.healthcare.timeline.days import TODAY, has_lived


def month_of(person):
    return trend(person.pk, TODAY - timedelta(days=30), TODAY)


def test_a_slow_rise_climbs_out_of_the_usual_range_instead_of_taking_it_along(ada):
    has_lived(ada, range(31, 70), lambda ago, hour: 0.1 * (ago % 2))
    has_lived(ada, range(1, 31), lambda ago, hour: (31 - ago) / 90)
    [usual] = month_of(ada).usual
    assert (usual.band, len(usual.baseline), usual.days_above) == (pytest.approx((0, 0.1)), 28, 21)
    assert "usual day is 0% to 10%, going by 15 Nov 2026 to 12 Dec 2026. 21 of 30" in words.against_the_usual(
        month_of(ada)
    )


def test_a_new_model_needs_a_usual_range_of_its_own(ada):
    has_lived(ada, range(20, 60), 0.1)
    has_lived(ada, range(1, 20), 0.3, model="m-2")
    assert [each.band.high for each in month_of(ada).usual] == pytest.approx([0.1, 0.3])
    assert "mixes readings from before and after" in words.against_the_usual(month_of(ada))


def test_after_a_new_resting_face_nothing_is_usual_for_two_weeks(ada):
    has_lived(ada, range(1, 60), 0.1)
    store_resting_face(ada.resident, b"again", taken_at=timezone.now() - timedelta(days=6))
    assert month_of(ada).usual[-1].days[-1].date == TODAY - timedelta(days=7)
    assert "usual range is not known" in words.against_the_usual(month_of(ada))

"""An alert that opened during a silence, and called three hours later on new distress."""

from datetime import timedelta

import pytest
from django.utils import timezone

from healthcare.alerts.models import Alert, Outcome
from healthcare.alerts.services import close, silence
from healthcare.web.alerts.presenters.sensitivity import sensitivity_of
from healthcare.workflows.striking import not_the_resident


@pytest.fixture
def spans(ward, ada):
    def distress():
        began = timezone.now()
        ada.has_shown("sad", minutes=10)
        return began, timezone.now()

    silence(ada.pk, timedelta(hours=1), by=ward.caregiver.user)
    old = distress()
    ward.wait(hours=3)
    return {"old": old, "new": distress()}


@pytest.mark.parametrize(("struck", "calls"), [("old", True), ("new", False)])
def test_it_rests_on_the_new_distress(ward, ada, spans, struck, calls):
    not_the_resident(ada.resident, *spans[struck], by=ward.caregiver.user)
    assert (Alert.objects.get().call_at is not None) == calls


def test_a_prompt_visit_that_finds_no_distress_counts(ward, ada, spans):
    close(ada.open_alert(), Outcome.NO_DISTRESS, by=ward.caregiver.user)
    assert sensitivity_of(ada.pk, timezone.now()).bar == 1

"""The preview and the benchmark replay the rule. They must find what the server does."""

from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from healthcare.alerts import deciding
from healthcare.alerts.episodes import readings_of
from healthcare.alerts.models import Alert, Outcome
from healthcare.alerts.replay import USUAL_VISIT, find_episodes, openings
from healthcare.alerts.rules import RULE
from healthcare.alerts.services import close
from healthcare.timeline.rules import SLOT
from healthcare.timeline.services import observation_of, record, store
from tests.healthcare.story import reading_of


@pytest.mark.parametrize(("outcome", "alerts"), [(Outcome.PAIN, 3), (Outcome.NO_DISTRESS, 2)])
def test_a_replay_opens_alerts_at_the_same_moments_as_the_server(ward, ada, outcome, alerts):
    rng, began = Random(1), timezone.now()
    for negative_share, minutes in [(0.8, 8), (None, 22), (0.7, 8), (0, 12), (None, 35), (0.9, 10)]:
        for _ in range(timedelta(minutes=minutes) // SLOT):
            ward.wait(seconds=10)
            if (alert := ada.open_alert()) and timezone.now() - alert.opened_at >= USUAL_VISIT:
                close(alert, outcome, by=ward.caregiver.user)
            if negative_share is not None:
                reading = reading_of("sad" if rng.random() < negative_share else "neutral")
                store(observed := [observation_of(ada.pk, None, timezone.now(), reading)])
                deciding.observed(observed)

    found = find_episodes(readings_of(ada.pk, began, timezone.now()), RULE)
    sustained = [(each.starts_at, each.sustained_slots) for each in found]
    replayed = list(openings(sustained, RULE, lambda _: outcome == Outcome.PAIN))
    assert replayed == list(Alert.objects.order_by("pk").values_list("opened_at", flat=True))
    assert len(replayed) == alerts


def test_the_ward_shows_the_counts_that_the_rule_decides_on(ada):
    now = timezone.now()
    shown = [reading_of("sad"), reading_of("neutral"), reading_of("sad", calibrated=False)]
    record(ada.pk, [(now - ago * SLOT, shown[ago % 3]) for ago in range(-3, 70)])
    on_the_ward = deciding.windows([ada.pk], now)[ada.pk]
    assert (
        on_the_ward[:2] == readings_of(ada.pk, now - timedelta(hours=1), now + SLOT).window(now, RULE)[:2] == (40, 20)
    )

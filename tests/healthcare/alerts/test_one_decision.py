"""The preview and the benchmark replay the rule. They must find what the server does."""

from datetime import timedelta
from random import Random

import numpy as np
from django.utils import timezone

from benchmarks.elders import ward as simulated
from benchmarks.elders.days import Distress, Life
from healthcare.alerts import deciding
from healthcare.alerts.episodes import readings_of
from healthcare.alerts.models import Alert, Outcome
from healthcare.alerts.replay import USUAL_VISIT, find_episodes, openings
from healthcare.alerts.rules import RULE
from healthcare.alerts.services import close
from healthcare.timeline.rules import SLOT
from healthcare.timeline.services import observation_of, record, store
from tests.healthcare.alerts.faces import reading_at
from tests.healthcare.story import reading_of


def test_the_benchmark_and_the_preview_open_alerts_at_the_same_moments_as_the_server(ward, ada, monkeypatch):
    monkeypatch.setattr(simulated, "LATE", 0)
    monkeypatch.setattr(simulated, "MISLABELLED", 0)
    rng, began, shown = Random(1), timezone.now(), {}
    spells = [((0.8, 0.99), 8), (None, 20), ((0.02, 0.6), 16), ((0.65, 0.8), 10), (None, 20), (None, 16), ("bursts", 9)]
    for distress, minutes in spells:
        for slot in range(timedelta(minutes=minutes) // SLOT):
            ward.wait(seconds=10)
            if distress is None and slot != minutes * 6 - 1:
                continue
            if (alert := ada.open_alert()) and timezone.now() - alert.opened_at >= USUAL_VISIT:
                close(alert, Outcome.PAIN, by=ward.caregiver.user)
            if distress:
                level = (0.05 if slot % 9 else 0.95) if distress == "bursts" else rng.uniform(*distress)
                shown[(timezone.now() - simulated.START) // SLOT] = level
                store(observed := [observation_of(ada.pk, None, timezone.now(), reading_at(level))])
                deciding.observed(observed)

    opened = list(Alert.objects.order_by("pk").values_list("opened_at", flat=True))
    life = Life(np.array(list(shown)), list(shown.values()), [False] * len(shown), [Distress(0, 10**9, [], False)])
    in_benchmark = simulated.alerts_of(np.random.default_rng(0), life, simulated.judge(life), RULE)
    found = find_episodes(readings_of(ada.pk, began, timezone.now()), RULE)
    in_preview = openings([(each.starts_at, each.sustained_slots) for each in found], RULE)
    assert opened == list(map(simulated.moment_of, in_benchmark)) == list(in_preview)
    assert [alert.grimaces for alert in Alert.objects.order_by("pk")][1:] == [0, 5]


def test_the_ward_shows_the_counts_that_the_rule_decides_on(ada):
    now = timezone.now()
    shown = [reading_of("sad"), reading_of("neutral"), reading_of("sad", calibrated=False)]
    record(ada.pk, [(now - ago * SLOT, shown[ago % 3]) for ago in range(-3, 70)])
    on_the_ward = deciding.windows([ada.pk], now)[ada.pk]
    assert on_the_ward[:2] == readings_of(ada.pk, now - timedelta(hours=1), now + SLOT).window(now)[:2] == (40, 20)

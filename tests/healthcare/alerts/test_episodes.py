from datetime import UTC, datetime, timedelta
from itertools import pairwise
from random import Random

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from devices.wire import Sight
from healthcare.alerts import deciding, episodes
from healthcare.alerts.evidence import Judged, Readings
from healthcare.alerts.models import Episode
from healthcare.alerts.replay import find_episodes, openings
from healthcare.alerts.rules import RULE, RULES
from healthcare.ingest.rules import GAPS
from healthcare.timeline.rules import SLOT
from healthcare.timeline.services import observation_of, record, store
from healthcare.workflows.striking import not_the_resident
from tests.healthcare.story import reading_of

START = datetime(2027, 1, 12, 0, 0, tzinfo=UTC)


def weighed(history):
    """Each face is plainly sad or plainly calm."""
    return Readings(Judged(at, negative, 2.2 if negative else -2.2) for at, negative in sorted(history))


def readings(**minutes):
    """`readings(calm=5, sad=3, unseen_=2)`: a trailing underscore lets a word be used again."""
    kinds = [kind.rstrip("_") for kind, length in minutes.items() for _ in range(round(length * 6))]
    return weighed((START + slot * SLOT, kind == "sad") for slot, kind in enumerate(kinds) if kind != "unseen")


def in_minutes(found):
    return [
        (round((each.starts_at - START).seconds / 60), round((each.ends_at - START).seconds / 60)) for each in found
    ]


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        (readings(calm=10, sad=3.8, calm_=10), []),
        (readings(calm=10, sad=12, calm_=10), [(10, 22)]),
        (readings(sad=0.2, calm=4.8, sad_=12), [(5, 17)]),
        (readings(sad=10, calm=7, sad_=5), [(0, 22)]),
        (readings(sad=10, calm=9, sad_=5), [(0, 10), (19, 24)]),
        (readings(**{f"{kind}{'_' * n}": m for n in range(4) for kind, m in (("sad", 1 / 6), ("calm", 2))}), []),
        (readings(**{f"{kind}{'_' * n}": m for n in range(9) for kind, m in (("sad", 1 / 6), ("calm", 2))}), [(0, 17)]),
        (readings(sad=10, unseen=29, sad_=1), [(0, 40)]),
        (readings(sad=10, unseen=31, sad_=1), [(0, 10)]),
        (readings(sad=10, unseen=31, sad_=5), [(0, 10), (41, 46)]),
    ],
)
def test_where_episodes_start_and_end(history, expected):
    assert in_minutes(find_episodes(history, RULE)) == expected


@given(st.lists(st.tuples(st.sampled_from([True, False, None]), st.integers(1, 200)), max_size=20))
def test_episodes_never_overlap_and_start_and_end_on_a_negative(runs):
    kinds = [kind for kind, length in runs for _ in range(length)]
    history = {START + slot * SLOT: kind for slot, kind in enumerate(kinds) if kind is not None}
    for rule in RULES.values():
        found = find_episodes(weighed(history.items()), rule)
        assert all(history[each.starts_at] and history[each.ends_at] for each in found)
        assert all(each.starts_at <= each.sustained_at[0] <= each.sustained_at[-1] <= each.ends_at for each in found)
        assert all(one.ends_at < next_one.starts_at for one, next_one in pairwise(found))


def test_a_replay_closes_each_alert_after_15_minutes_and_rests_as_the_ward_would():
    due = [(each.starts_at, each.sustained_slots) for each in find_episodes(readings(sad=100), RULE)]
    assert [(at - START).seconds // 60 for at in openings(due, RULE)] == [3, 33, 63, 93]


def stored(person):
    own = Episode.at_every_sensitivity.filter(resident=person.pk)
    return sorted((each.sensitivity, each.starts_at, each.ends_at, each.sustained_slots) for each in own)


def found_in(history):
    return sorted(
        (sensitivity, each.starts_at, each.ends_at, each.sustained_slots)
        for sensitivity, rule in RULES.items()
        for each in find_episodes(weighed(history.items()), rule)
    )


@pytest.mark.parametrize("batch_size", [1, 25])
@pytest.mark.parametrize("order", ["newest first", "shuffled", "calm ones last"])
def test_the_same_episodes_are_stored_whatever_order_clips_arrive_in(ada, order, batch_size):
    rng, history, slot = Random(7), {}, 0
    for share, slots, gap in [(0.9, 40, 0), (0.35, 70, 150), (0.5, 30, 0), (0, 50, 200), (0.8, 45, 0)]:
        history |= {START + (slot + step) * SLOT: rng.random() < share for step in range(slots)}
        slot += slots + gap
    arrivals = [(at, reading_of("sad" if negative else "neutral")) for at, negative in history.items()]
    for at in rng.sample(sorted(history), 10):
        arrivals.append((at, GAPS[Sight.SEVERAL_PEOPLE]))
        del history[at]
    rng.shuffle(arrivals)
    if order == "newest first":
        arrivals.sort(key=lambda each: each[0], reverse=True)
    if order == "calm ones last":
        arrivals.sort(key=lambda each: each[1].expression != "sad")

    for first in range(0, len(arrivals), batch_size):
        batch = [observation_of(ada.pk, None, *each) for each in arrivals[first : first + batch_size]]
        store(batch)
        deciding.observed(batch)

    assert stored(ada) == found_in(history)
    assert len(stored(ada)) >= 5
    assert ada.open_alert() is None


def test_striking_out_part_of_an_episode_shortens_it(ward, ada):
    began = timezone.now()
    ada.has_shown("sad", minutes=20)
    not_the_resident(ada.resident, began, began + timedelta(minutes=12), by=ward.caregiver.user)
    assert Episode.objects.get().starts_at == began + timedelta(minutes=12)
    not_the_resident(ada.resident, began, began + timedelta(minutes=18), by=ward.caregiver.user)
    assert stored(ada) == []


def test_a_day_that_arrives_in_pieces_and_in_any_order_gives_the_same_episodes(ada):
    rng, pieces, slot, history = Random(3), [], 0, {}
    for _ in range(60):
        share, slots = rng.choice([0, 0.2, 0.4, 0.6, 1]), rng.randint(1, 120)
        pieces.append({START + (slot + step) * SLOT: rng.random() < share for step in range(slots)})
        slot += slots + rng.choice([0, 0, 0, 70, 179, 180])
    for piece in rng.sample(pieces, len(pieces)):
        record(ada.pk, [(at, reading_of("sad" if negative else "neutral")) for at, negative in piece.items()])
        episodes.recount(ada.pk, min(piece), max(piece))
        history |= piece
        assert stored(ada) == found_in(history)


def test_a_clip_in_a_long_episode_reads_only_the_last_hour_again(ada, monkeypatch):
    ada.has_shown("sad", hours=4)
    read, everything = [], episodes.readings_of
    monkeypatch.setattr(episodes, "readings_of", lambda *span: read.append(everything(*span)) or read[-1])
    ada.shows("sad", seconds=10)
    episode = Episode.objects.get()
    assert episode.ends_at - episode.starts_at == timedelta(hours=4)
    assert episode.sustained_slots == list(range(RULE.min_negative - 1, 4 * 360 + 1))
    assert 0 < max(len(each.slots) for each in read) <= 6 * 65


def test_striking_out_after_the_detail_has_gone_spares_the_next_episode(ward, ada):
    began = timezone.now()
    ada.has_shown("sad", minutes=10)
    ada.has_shown("neutral", minutes=20)
    ada.has_shown("sad", minutes=10)
    ada.resident.observations.all().delete()
    not_the_resident(ada.resident, began, began + timedelta(minutes=12), by=ward.caregiver.user)
    assert Episode.objects.get().starts_at == began + timedelta(minutes=30, seconds=10)

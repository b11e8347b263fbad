"""The rule, run over a stretch of history. It knows capture times alone, so the order of arrival cannot matter."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from healthcare.alerts.rules import PastAlerts, Readings, Rule, is_sustained, should_alert
from healthcare.timeline.rules import SLOT

USUAL_VISIT = timedelta(minutes=15)
"""How long a replay lets each alert stay open."""


@dataclass
class FoundEpisode:
    starts_at: datetime
    ends_at: datetime
    """Its last negative observation so far."""
    sustained_at: list[datetime] = field(default_factory=list)
    """The negative observations at which the distress was sustained."""

    @property
    def sustained_slots(self) -> list[int]:
        return [(moment - self.starts_at) // SLOT for moment in self.sustained_at]


def find_episodes(
    readings: Readings, rule: Rule, *, since: datetime | None = None, begun: Iterable[FoundEpisode] = ()
) -> list[FoundEpisode]:
    """Readings before `since` only fill the first windows.

    `begun` are the episodes that were already sustained by then, in order. If the last reached `since`, it goes on.
    """
    found, slots = list(begun), readings.slots
    going_on: FoundEpisode | None = None
    if since and found and found[-1].ends_at >= since:
        going_on, found[-1].ends_at = found[-1], since
    for at, (slot, is_negative) in enumerate(zip(slots, readings.is_negative, strict=True)):
        if going_on and at and slot - slots[at - 1] > rule.ends_unseen_after:
            going_on = None
        if not (going_on or is_negative) or (since and slot < since):
            continue
        window = readings.window(slot, rule)
        if window.negative < rule.ends_below * window.readable:
            going_on = None
        if not is_negative:
            continue
        if is_sustained(window, rule):
            if going_on is None:
                after = max([slot - rule.looks_back, *(last.ends_at for last in found[-1:])])
                found.append(going_on := FoundEpisode(readings.onset(after, slot, rule), slot))
            going_on.sustained_at.append(slot)
        if going_on:
            going_on.ends_at = slot
    return found


def openings(
    episodes: Iterable[tuple[datetime, Sequence[int]]],
    rule: Rule,
    found_distress: Callable[[datetime], bool] = lambda _: True,
) -> Iterator[datetime]:
    """When alerts would open if each was closed after a usual visit, given episodes' starts and `sustained_slots`."""
    past = PastAlerts()
    for starts_at, slots in episodes:
        while opened_at := _first_alert(starts_at, slots, past, rule):
            yield opened_at
            closed_at, was_true = opened_at + USUAL_VISIT, found_distress(opened_at)
            false_alarms_at = past.false_alarms_at if was_true else [*past.false_alarms_at, closed_at]
            past = PastAlerts(closed_at, was_true, false_alarms_at)
            if starts_at + slots[-1] * SLOT < closed_at:  # Most episodes end during the visit.
                break


def _first_alert(starts_at: datetime, slots: Sequence[int], past: PastAlerts, rule: Rule) -> datetime | None:
    """Once an alert is due it stays due, so the first such moment can be found by halving."""

    def is_due(waited: int) -> bool:
        return should_alert(starts_at + slots[waited] * SLOT, waited * SLOT, past, rule)

    if slots and is_due(0):
        return starts_at + slots[0] * SLOT
    if not slots or not is_due(len(slots) - 1):
        return None
    return starts_at + slots[bisect_left(range(len(slots)), True, key=is_due)] * SLOT

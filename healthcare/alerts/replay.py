"""The rule, run over a stretch of history. It knows capture times alone, so the order of arrival cannot matter."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from healthcare.alerts.evidence import GRIMACES_OVER, SOME_DISTRESS_FROM, Readings, Window
from healthcare.alerts.rules import Rule, Said, bar_at, is_held, is_sustained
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
    readings: Readings,
    rule: Rule,
    said: Sequence[Said] = (),
    *,
    since: datetime | None = None,
    begun: Iterable[FoundEpisode] = (),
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
        window = readings.window(slot, bar_at(slot, said, rule))
        is_due, lingers = is_sustained(window, rule), window.negative >= SOME_DISTRESS_FROM * window.readable
        if not (is_due or lingers or len(window.grimaces_at) >= rule.grimaces - 1):
            going_on = None
        if not is_negative:
            continue
        if is_due:
            if going_on is None:
                began = onset(readings, slot, window, rule, after=found[-1].ends_at if found else None)
                found.append(going_on := FoundEpisode(began, slot))
            going_on.sustained_at.append(slot)
        if going_on and (is_due or lingers):
            going_on.ends_at = slot
    return found


def onset(readings: Readings, now: datetime, window: Window, rule: Rule, after: datetime | None = None) -> datetime:
    """When the distress began that is sustained now. `after` is the end of the episode before."""
    earliest = max(now - GRIMACES_OVER, after) if after else now - GRIMACES_OVER
    if is_held(window, rule):
        return readings.onset(max(earliest, now - rule.looks_back), now)
    return next((at for at in window.grimaces_at if at > earliest), now)


def openings(episodes: Iterable[tuple[datetime, Sequence[int]]], rule: Rule) -> Iterator[datetime]:
    """When alerts would open if staff confirmed each at a usual visit, given episodes' starts and `sustained_slots`."""
    quiet_until: datetime | None = None
    for starts_at, slots in episodes:
        while (first := bisect_left(slots, (quiet_until - starts_at) / SLOT) if quiet_until else 0) < len(slots):
            yield (opened_at := starts_at + slots[first] * SLOT)
            quiet_until = opened_at + USUAL_VISIT + rule.quiet_after_closing

"""Each resident's night, for a handover that reaches into one. It costs one query, or two after an arrival."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from healthcare.residents.queries import time_stayed
from healthcare.timeline import eyes_words, nights
from healthcare.timeline.nights import NightCounts
from healthcare.timeline.rules import SLOT
from healthcare.timeline.words import duration
from healthcare.web.handover.presenters.shift import Handover


class NightLine(NamedTuple):
    name: str
    where: str
    remark: str
    times: tuple[str, ...]
    """Seen, with eyes closed, and distressed. Empty if they were not seen."""


@dataclass(frozen=True)
class Night:
    start: datetime
    end: datetime
    lines: list[NightLine]
    trust: str


def night_of(handover: Handover, zone: tzinfo) -> Night | None:
    if not (span := nights.night_in(handover.start, handover.end, zone)):
        return None
    start, end = span[0], min(span[1], handover.now)
    counts = nights.counts_between([each.stay.resident_id for each in handover.entries], start, end)
    came_since = [each.stay.resident_id for each in handover.entries if each.stay.starts_at >= end]
    not_yet_here = set(came_since) - set(time_stayed(came_since, start, end)) if came_since else set()
    no_sensor, unknown, none = _("No sensor at the bed"), _("not known"), _("none seen")

    @cache
    def minutes(count: int) -> str:
        return duration(count * SLOT) if count else none

    lines = []
    for each in handover.entries:
        seen, negative, eyes_read, closed = counts.get(each.stay.resident_id, NightCounts())
        if seen or (each.tile and each.stay.resident_id not in not_yet_here):
            remark = no_sensor if each.tile and not each.tile.watches_the_bed else ""
            times = (minutes(seen), minutes(closed) if eyes_read else unknown, minutes(negative)) if seen else ()
            lines.append(NightLine(each.stay.resident.name, each.stay.where, remark, times))
    return Night(start, end, lines, eyes_words.how_far_to_trust()) if lines else None

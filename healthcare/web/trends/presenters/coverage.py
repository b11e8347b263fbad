"""Accounts for all the time that has passed: the face was read, or there is a cause why not."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext_lazy as _

from healthcare.residents.rules import Refusal, Span
from healthcare.timeline.ranges import Period
from healthcare.timeline.rules import SLOT
from healthcare.timeline.words import GAP_WORDS

CAUSES = {
    "read": _("Face read"),
    "provisional": _("Provisional"),
    **{status.value: word for status, word in GAP_WORDS.items()},
    "paused": _("Paused or quiet hours"),
    "away": _("Away"),
    "struck_out": _("Struck out"),
    "unreported": _("Not monitored"),
}
"""In the order in which they are stacked. Each is also the name of a colour."""

_MEANT = {Refusal.AWAY: "away", Refusal.NOT_THE_RESIDENT: "struck_out"}


def slots_by_cause(periods: Sequence[Period], left_out: Sequence[Span]) -> list[Counter[str]]:
    """`left_out` is in order of start. Where spans overlap, the time goes to the one that began first."""
    meant: list[Counter[str]] = [Counter() for _period in periods]
    starts = [period.starts_at for period in periods]
    counted_until = starts[0]
    for span in left_out:
        start, counted_until = max(span.start, counted_until), max(span.end, counted_until)
        index = bisect_right(starts, start) - 1
        while start < span.end and index < len(periods):
            end = min(span.end, periods[index].ends_at)
            meant[index][_MEANT.get(span.why, "paused")] += (end - start) // SLOT
            start, index = end, index + 1
    return [_account_for(period, causes) for period, causes in zip(periods, meant, strict=True)]


def _account_for(period: Period, meant: Counter[str]) -> Counter[str]:
    tally = period.tally
    slots = Counter({"read": tally.readable, "provisional": tally.provisional, **tally.gaps})
    missing = period.elapsed // SLOT - slots.total()
    for cause, count in meant.items():
        slots[cause] = min(count, missing)
        missing -= slots[cause]
    slots["unreported"] = missing
    return slots

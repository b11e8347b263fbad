"""Accounts for all the time that has passed: the face was read, or there is a cause why not."""

from bisect import bisect_right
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


def slots_by_cause(periods: Sequence[Period], left_out: Sequence[Span]) -> list[dict[str, int]]:
    """`left_out` is in order of start. Where spans overlap, the time goes to the one that began first."""
    meant: list[dict[str, int]] = [{} for _period in periods]
    starts = [period.starts_at for period in periods]
    counted_until = starts[0]
    for span in left_out:
        start, counted_until = max(span.start, counted_until), max(span.end, counted_until)
        index, cause = bisect_right(starts, start) - 1, _MEANT.get(span.why, "paused")
        while start < span.end and index < len(periods):
            end = min(span.end, periods[index].ends_at)
            meant[index][cause] = meant[index].get(cause, 0) + (end - start) // SLOT
            start, index = end, index + 1
    return [_account_for(period, causes) for period, causes in zip(periods, meant, strict=True)]


def _account_for(period: Period, meant: dict[str, int]) -> dict[str, int]:
    tally = period.tally
    slots = {"read": tally.readable, "provisional": tally.provisional, **tally.gaps}
    missing = period.elapsed // SLOT - sum(slots.values())
    for cause, count in meant.items():
        slots[cause] = min(count, missing)
        missing -= slots[cause]
    slots["unreported"] = missing
    return slots

"""The report's counts as a table that homes can pool. It names no person, room, unit, home or date."""

import csv
from io import StringIO
from random import SystemRandom
from statistics import median

from healthcare.care.counting import Counts, DayAndNight
from healthcare.web.pilot.presenters.report import HOURS_A_WEEK, Report


def table(report: Report, *, simulated: bool) -> str:
    """Residents are numbered afresh each time, and time is in whole weeks, so that no row gives away a stay's dates."""
    residents = list(report.evidence.residents.values())
    SystemRandom().shuffle(residents)
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(["resident", "time", "weeks_monitored", "weeks_read", *_columns(Counts()), "simulated"])
    for number, parts in enumerate(residents, 1):
        whole = Counts.total(parts)
        weeks = [round(hours / HOURS_A_WEEK) for hours in (whole.hours, whole.hours_read)]
        for time, counts in zip(DayAndNight._fields, parts, strict=True):
            writer.writerow([number, time, *weeks, *_columns(counts).values(), str(simulated).lower()])
    return text.getvalue()


def _columns(counts: Counts) -> dict[str, float | None]:
    columns: dict[str, float | None] = {
        "caught": counts.caught,
        "unverified": counts.unverified,
        "missed_in_view": counts.missed_in_view,
        "out_of_view": counts.out_of_view,
        "alerts": counts.alerts,
        "alerts_in_time": counts.alerts_in_time,
        "false_alerts": counts.false_alerts,
        "median_minutes_to_answer": round(median(w.total_seconds() for w in counts.waits) / 60)
        if counts.waits
        else None,
        "checks": counts.checks,
        "checks_weight": round(sum(each.hours for each in counts.checked)),
    }
    for name, in_view in (("unnoticed_in_view", True), ("unnoticed_out_of_view", False)):
        weights = [met.stands_for_hours for met in counts.unnoticed if met.in_view == in_view]
        columns |= {name: len(weights), f"{name}_weight": round(sum(weights))}
    return columns

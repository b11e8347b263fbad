"""What the faults cost. Each figure sets what the rooms sent beside what is stored, and uses none of Mien's logic."""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import chain
from pathlib import Path

from devices.uplink import TIMEOUT_S
from harness.stress.home import Home
from harness.stress.rooms import Report, Room
from harness.stress.trial import EVERY_S, Trial
from healthcare.timeline.models import Day, Observation, QuarterHour
from healthcare.timeline.rules import SLOT

OUTAGE_S = 120
Counts = defaultdict[tuple[int, date], Counter[str]]
Window = tuple[int, datetime]
"""A resident, and the slot in which a clip of theirs belongs. It lasts until their next clip."""


@dataclass(frozen=True)
class Damage:
    acknowledged_clips_lost: int = 0
    observations_duplicated: int = 0
    alerts_lost: int = 0
    summaries_wrong: int = 0
    clips_left_on_disk: int = 0
    silent_outages: int = 0


def assess(trial: Trial) -> Damage:
    trial.note_observations()
    home, lost, duplicated = trial.home, 0, 0
    windows = {report: _windows_of(report, trial) for room in home.rooms for report in room.reports}
    clips_in = Counter(chain(*windows.values()))  # More than one, where the clock went through a minute twice.
    for report, own in windows.items():
        seen = {window: _observations_in(window, trial) for window in own}
        is_there = any(late <= SLOT and what == report.take.outcome for late, what in chain(*seen.values()))
        is_repeated = any(len({late for late, _ in each}) > clips_in[window] for window, each in seen.items())
        lost += report.is_acknowledged and not is_there
        duplicated += is_repeated
        if is_repeated or (report.is_acknowledged and not is_there):
            print("Not observed just once:", report.captured_at, report.answers, seen, file=sys.stderr)
    silent = [start for start, end in outages(home) if not is_told(start, end, *_warnings(home))]
    wrong = home.mien.call(_wrong_summaries)
    return Damage(lost, duplicated, len(uncalled(home)), wrong, len(on_disk(home)), len(silent))


def outages(home: Home) -> list[tuple[float, float]]:
    """The first two minutes of each wait for an alert that was longer than that."""
    waits = ((room.reports[0].captured_at, home.called_at.get(room.admission.room)) for room in due_an_alert(home))
    return [(start, start + OUTAGE_S) for start, called_at in waits if (called_at or time.time()) - start > OUTAGE_S]


def is_told(start: float, end: float, *told_at: Iterable[float]) -> bool:
    return any(start <= moment <= end for moments in told_at for moment in moments)


def due_an_alert(home: Home) -> list[Room]:
    return [room for room in home.rooms if room.is_distressed and room.reports]


def uncalled(home: Home) -> list[Room]:
    return [room for room in due_an_alert(home) if room.admission.room not in home.called_at]


def on_disk(home: Home) -> list[Path]:
    return list((home.mien.folder / "clips").iterdir())


def _warnings(home: Home) -> list[list[float]]:
    return [home.told_of_faults_at, *(screen.warned_at for screen in home.screens)]


def _windows_of(report: Report, trial: Trial) -> list[Window]:
    """One for each setting of the server's clock while it was being sent."""
    resident_id, slot = report.key
    errors_s = trial.clock_errors_s(report.captured_at - 1, report.sent_at + TIMEOUT_S)
    return [(resident_id, slot + timedelta(seconds=error_s)) for error_s in errors_s]


def _observations_in(window: Window, trial: Trial) -> list[tuple[timedelta, str]]:
    """Each with how late it was filed."""
    resident_id, start = window
    found = ((at - start, what) for at, what in trial.observed[resident_id])
    return [(late, what) for late, what in found if 0 <= late.total_seconds() < EVERY_S]


def _wrong_summaries() -> int:
    """Those that differ from a recount of the observations, are missing, or should not be there. The home is on UTC."""
    recounted: Counts = defaultdict(Counter)
    rows = Observation.objects.values_list("resident", "slot", "status", "expression", "calibrated", "negative")
    for resident_id, slot, status, expression, calibrated, negative in rows.iterator():
        at = slot.astimezone(UTC)
        for period in (at.date(), at.replace(minute=at.minute // 15 * 15, second=0)):
            recounted[resident_id, period][(expression if calibrated else "provisional") if expression else status] += 1
            if expression and calibrated:
                recounted[resident_id, period].update(readable=1, negative=negative)
    stored: Counts = defaultdict(Counter)
    for table, column in ((QuarterHour, "starts_at"), (Day, "date")):
        for each in table.objects.iterator():
            totals = Counter(provisional=each.provisional, readable=each.readable, negative=each.negative)
            stored[each.resident_id, getattr(each, column)] = Counter(each.expressions) + Counter(each.gaps) + totals
    return sum(recounted[key] != stored[key] for key in {*recounted, *stored})

"""What the faults cost. Each figure sets what the rooms sent beside what is stored, and uses none of Mien's logic."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from harness.stress.home import Home
from healthcare.timeline.models import Day, Observation, QuarterHour

Counts = defaultdict[tuple[int, date], Counter[str]]


@dataclass(frozen=True)
class Damage:
    acknowledged_clips_lost: int = 0
    observations_duplicated: int = 0
    alerts_lost: int = 0
    summaries_wrong: int = 0
    clips_left_on_disk: int = 0


def assess(home: Home, every_s: float) -> Damage:
    """A room's clips are `every_s` apart, which leaves empty slots in which a second observation of one would show."""
    observed = home.mien.call(_observed)
    lost = duplicated = 0
    for room in home.rooms:
        for report in room.reports:
            resident_id, slot = report.key
            outcomes = [seen for at, seen in observed[resident_id] if slot <= at < slot + timedelta(seconds=every_s)]
            lost += report.is_acknowledged and report.take.outcome not in outcomes
            duplicated += len(outcomes[1:])
    return Damage(lost, duplicated, len(uncalled(home)), home.mien.call(_wrong_summaries), len(on_disk(home)))


def due_an_alert(home: Home) -> list[str]:
    distressed = [room for room in home.rooms if room.is_distressed]
    return [room.admission.room for room in distressed if any(report.is_acknowledged for report in room.reports)]


def uncalled(home: Home) -> list[str]:
    return [room for room in due_an_alert(home) if room not in home.called_at]


def on_disk(home: Home) -> list[Path]:
    return list((home.mien.folder / "clips").iterdir())


def _observed() -> defaultdict[int, list[tuple[datetime, str]]]:
    """By resident. History that was written for the benchmark names no sensor."""
    observed = defaultdict(list)
    for each in Observation.objects.exclude(sensor=None):
        observed[each.resident_id].append((each.slot, each.expression or each.status))
    return observed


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

"""What faults of every kind cost, on both back ends under load. docs/contributing/figures.md has the method."""

import os
import random
from collections import Counter
from dataclasses import asdict

from harness.stress import damage, faults, footage, injection
from harness.stress.faults import Fault
from harness.stress.home import keep_to_two_cores

BACK_ENDS = {"production": (750, 2), "embedded": (450, 3)}
"""The rooms, which each send a clip every 30 s, and how often each of the quick faults strikes."""
TINY = {"embedded": (60, 1)}


def run(*, tiny: bool) -> dict[str, object]:
    keep_to_two_cores()
    people = footage.samples() if tiny else footage.simulated_elders()
    totals, injected, recoveries_s = Counter[str](), {}, []
    for back_end, (rooms, rounds) in (TINY if tiny else BACK_ENDS).items():
        production = back_end == "production"
        most = 1 if tiny else len(_plan(rounds, production=production, can_fill=True))
        with injection.prepared(people, rooms, most_faults=most, production=production) as trial:
            home = trial.home
            planned = _plan(rounds, production=production, can_fill=os.path.ismount(home.mien.folder))
            planned = list(faults.EMBEDDED.items()) if tiny else planned
            injection.inject(trial, planned)
            injection.settle(home)
            reports, outages = [report for room in home.rooms for report in room.reports], damage.outages(home)
            totals.update(asdict(damage.assess(trial)))
            totals.update(
                clips_acknowledged=sum(report.is_acknowledged for report in reports),
                clips_never_acknowledged=sum(not report.is_acknowledged for report in reports),
                clips_sent_again=sum(len(report.answers) > 1 for report in reports),
                alerts_due=len(damage.due_an_alert(home)),
                outages=len(outages),
                outages_told_to_a_target=sum(damage.is_told(*each, home.told_of_faults_at) for each in outages),
            )
        recoveries_s += trial.recoveries_s
        injected[back_end] = Counter(name for name, _ in planned)
    return {
        "faults_injected": sum(each.total() for each in injected.values()),
        **totals,
        "slowest_recovery_s": round(max(recoveries_s), 1),
        "faults": injected,
    }


def _plan(rounds: int, *, production: bool, can_fill: bool) -> list[tuple[str, Fault]]:
    """In random order. The long outage comes last, so that its backlog is not counted against another fault."""
    quick = faults.ON_BOTH | (faults.IN_PRODUCTION if production else faults.EMBEDDED)
    mixed = [*(quick | (faults.FULL_DISK if can_fill else {})).items()] * rounds + [*faults.SLOW.items()]
    return random.Random(0).sample(mixed, len(mixed)) + [*faults.LONG_OUTAGE.items()] * can_fill

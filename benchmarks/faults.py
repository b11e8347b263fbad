"""What faults of every kind cost, on both back ends under load. docs/contributing/figures.md has the method."""

import random
from collections import Counter
from dataclasses import asdict
from itertools import chain, count, islice

from harness.stress import damage, footage, injection
from harness.stress.home import keep_to_two_cores

BACK_ENDS = {"production": (750, 30), "embedded": (450, 25)}
"""The rooms, which each send a clip every 30 s, and the faults. Each kind strikes at least twice."""
TINY = {"embedded": (60, 1)}


def run(*, tiny: bool) -> dict[str, object]:
    keep_to_two_cores()
    people, chance = footage.samples() if tiny else footage.simulated_elders(), random.Random(0)
    totals, injected, recoveries_s = Counter[str](), {}, []
    for back_end, (rooms, how_many) in (TINY if tiny else BACK_ENDS).items():
        with injection.prepared(people, rooms, production=back_end == "production") as (home, kinds):
            rounds = (chance.sample(list(kinds.items()), len(kinds)) for _ in count())
            faults = list(islice(chain.from_iterable(rounds), how_many))
            recoveries_s += injection.inject(home, faults)
            injection.settle(home)
            reports = [report for room in home.rooms for report in room.reports]
            totals.update(asdict(damage.assess(home, injection.EVERY_S)))
            totals.update(
                clips_acknowledged=sum(report.is_acknowledged for report in reports),
                clips_never_acknowledged=sum(not report.is_acknowledged for report in reports),
                clips_sent_again=sum(len(report.answers) > 1 for report in reports),
                alerts_due=len(damage.due_an_alert(home)),
            )
        injected[back_end] = Counter(name for name, _ in faults)
    return {
        "faults_injected": len(recoveries_s),
        **totals,
        "slowest_recovery_s": round(max(recoveries_s), 1),
        "faults": injected,
    }

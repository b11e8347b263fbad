"""A home that is being put through faults, and what has been seen of it so far."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from harness.database import queries
from harness.installation import eventually
from harness.stress import seed
from harness.stress.home import Home
from harness.stress.rooms import CYCLE_S, Room
from harness.stress.traps import sitecustomize as traps
from healthcare.timeline.models import Observation

EVERY_S = 3 * CYCLE_S
"""Between a room's clips. That leaves empty slots, in which a second observation of one would show."""


@dataclass
class Trial:
    home: Home
    traps: Path
    spare: list[Room]
    """They send nothing unless they are asked to."""
    clock: list[tuple[float, float]] = field(default_factory=lambda: [(0, 0)])
    """From each Unix time on, the seconds by which the server's clock is wrong."""
    observed: defaultdict[int, set[tuple[datetime, str]]] = field(default_factory=lambda: defaultdict(set))
    """By resident id, each slot and outcome. When the clock is set back, later clips take the place of earlier ones."""
    recoveries_s: list[float] = field(default_factory=list)

    def server_time(self) -> float:
        return time.time() + self.clock[-1][1]

    def set_clock(self, wrong_by_s: float) -> None:
        self.note_observations()
        wait_s = 6 * traps.CLOCK_READ_EVERY_S
        (draft := self.traps / "draft").write_text(f"{time.monotonic() + wait_s} {wrong_by_s}")
        draft.replace(self.traps / traps.CLOCK)
        time.sleep(wait_s)
        self.clock.append((time.time(), wrong_by_s))

    def clock_errors_s(self, start: float, end: float) -> set[float]:
        """Each by which the server's clock was wrong between these Unix times."""
        ends = [*(since for since, _ in self.clock[1:]), end]
        return {
            wrong for (since, wrong), until in zip(self.clock, ends, strict=True) if since <= end and until >= start
        }

    def distressed_room(self) -> Room:
        """Its next clip completes ten minutes of distress. It sends no other, which could make up for a lost alert."""
        room = next(room for room in self.spare if room.person.distressed)
        self.spare.remove(room)
        room.is_distressed = True
        self.home.mien.call(seed.record_distress, {room.admission.resident_id: self.server_time()})
        return room

    def await_progress(self) -> None:
        """Until a clip that was captured from now on has been observed."""
        call, began_s, since = self.home.mien.call, time.monotonic(), self.server_time()
        last = call(queries.latest_receipt_id)
        eventually(lambda: call(queries.has_read_one, last, since, self.server_time()), "a new clip to be observed")
        self.recoveries_s.append(time.monotonic() - began_s)
        self.note_observations()

    def note_observations(self) -> None:
        for resident_id, slot, outcome in self.home.mien.call(_observations):
            self.observed[resident_id].add((slot, outcome))


def _observations() -> list[tuple[int, datetime, str]]:
    rows = Observation.objects.exclude(model=seed.HISTORY).values_list("resident", "slot", "expression", "status")
    return [(resident_id, slot, expression or status) for resident_id, slot, expression, status in rows]

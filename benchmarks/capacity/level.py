"""One level of load, held for a while, and what was seen at it."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from statistics import mean

import numpy as np

from benchmarks.capacity import costs
from benchmarks.observation_times import SeenAt, watching
from harness.database import queries
from harness.stress.home import Home
from harness.stress.rooms import CYCLE_S, Report, Room, sending
from harness.stress.staff import polling

P95_LIMIT_S, POLL_LIMIT_S, ALERT_LIMIT_S = 2, 1, 5
DISTRESSED_SHARE = 0.02
WAITS_FOR_ALERTS_S = 15
CHECKED_EVERY_S = 5


@dataclass(frozen=True)
class Level:
    """Times are None where they are infinite: what never happened took for ever."""

    rooms: int
    seconds: int
    clips: int
    put_off: int
    failed: int
    given_up_on: int
    """Clips that were accepted, and whose observation says only that they could not be read."""
    polls_failed: int
    read_per_s: float
    p50_s: float | None
    p95_s: float | None
    accepted_p95_s: float | None
    queue_at_start: float
    queue_at_end: float
    page_p95_s: float | None
    slowest_poll_s: float | None
    slowest_alert_s: float | None
    cpu_ms_a_clip: dict[str, float]
    """By program, until the last clip was read."""
    reading_ms_a_clip: float
    """The part of the reader's time that `Reader.read` took."""

    @property
    def overhead_ms(self) -> float:
        """The processor time a clip of the server's programs, the database and the broker, less `Reader.read`."""
        return sum(ms for name, ms in self.cpu_ms_a_clip.items() if name != costs.GENERATOR) - self.reading_ms_a_clip

    @property
    def is_whole(self) -> bool:
        return not (self.put_off or self.failed or self.given_up_on or self.polls_failed)

    @property
    def holds(self) -> bool:
        """The queue may differ by the noise of half a second's clips."""
        grows = self.queue_at_end > self.queue_at_start + self.rooms / CYCLE_S / 2
        limits = [(self.p95_s, P95_LIMIT_S), (self.slowest_poll_s, POLL_LIMIT_S), (self.slowest_alert_s, ALERT_LIMIT_S)]
        return self.is_whole and not grows and all(took is not None and took < limit for took, limit in limits)


def hold(home: Home, rooms: int, seconds: int, *, gives_up: bool) -> Level:
    """With `gives_up`, it ends once it can no longer hold. A few more rooms join in its second half, in distress."""
    alerts_after_s = np.linspace(seconds / 2, seconds - CYCLE_S, math.ceil(rooms * DISTRESSED_SHARE))
    active = home.grow_to(rooms + len(alerts_after_s))
    _await_a_new_slot(active)
    distressed = home.distress(active, alerts_after_s.tolist())
    latest_id = home.mien.call(queries.latest_observation_id)
    earlier_readings = len(costs.readings_cpu_s(home))
    before_s, start = costs.cpu_s(home), time.time()
    with watching(home.mien) as seen_at:
        with polling(home.screens) as polls_s, sending(active) as reports:
            for _ in range(0, seconds, CHECKED_EVERY_S):
                time.sleep(CHECKED_EVERY_S)
                if gives_up and _is_lost(reports, seen_at, polls_s, expected=rooms * seconds / CYCLE_S):
                    break
            end = time.time()
        home.catch_up()
        after_s, readings_s = costs.cpu_s(home), costs.readings_cpu_s(home)[earlier_readings:]
    firsts = [first for room in distressed if (first := next((r for r in reports if r.room is room), None))]
    deadline = time.time() + WAITS_FOR_ALERTS_S
    while time.time() < deadline and any(each.room.admission.room not in home.called_at for each in firsts):
        time.sleep(0.2)
    for room in active:
        room.spool.clear()

    delays_s = {report: seen_at.get(report.key, math.inf) - report.captured_at for report in reports}
    alerts_s = [home.called_at.get(each.room.admission.room, math.inf) - each.captured_at for each in firsts]
    read = sum(at <= end for at in seen_at.values())
    window_s = CYCLE_S * max(1, (end - start) / 4 // CYCLE_S)
    return Level(
        rooms=rooms,
        seconds=round(end - start),
        clips=len(reports),
        put_off=sum(report.answers[0] == HTTPStatus.SERVICE_UNAVAILABLE for report in reports),
        failed=sum(
            report.answers[0] not in (HTTPStatus.ACCEPTED, HTTPStatus.SERVICE_UNAVAILABLE) for report in reports
        ),
        given_up_on=home.mien.call(queries.errors_after, latest_id),
        polls_failed=polls_s.count(math.inf),
        read_per_s=round(read / (end - start), 1),
        p50_s=_quantile(list(delays_s.values()), 0.5),
        p95_s=_quantile(list(delays_s.values()), 0.95),
        accepted_p95_s=_quantile([delays_s[report] for report in reports if not _was_turned_away(report)], 0.95),
        queue_at_start=_mean_queue(reports, seen_at, start, start + window_s),
        queue_at_end=_mean_queue(reports, seen_at, end - window_s, end),
        page_p95_s=_quantile(polls_s, 0.95),
        slowest_poll_s=_quantile(polls_s, 1),
        slowest_alert_s=_quantile(alerts_s, 1),
        cpu_ms_a_clip={name: round(1000 * (after_s[name] - before_s[name]) / len(readings_s), 2) for name in after_s},
        reading_ms_a_clip=round(1000 * mean(readings_s), 2),
    )


def _await_a_new_slot(rooms: Sequence[Room]) -> None:
    """A second clip in the same 10 s makes no observation, and so would count as one that never came."""
    latest_at = max((room.reports[-1].captured_at for room in rooms if room.reports), default=0)
    time.sleep(max(0, (latest_at // CYCLE_S + 1) * CYCLE_S - time.time()))


def _is_lost(reports: Sequence[Report], seen_at: SeenAt, polls_s: Sequence[float], expected: float) -> bool:
    now = time.time()
    late = sum(seen_at.get(report.key, now) - report.captured_at >= P95_LIMIT_S for report in reports)
    return late > 0.05 * expected or any(map(_was_turned_away, reports)) or max(polls_s, default=0) >= POLL_LIMIT_S


def _was_turned_away(report: Report) -> bool:
    return report.answers[:1] not in ([], [HTTPStatus.ACCEPTED])


def _mean_queue(reports: Sequence[Report], seen_at: SeenAt, start: float, end: float) -> float:
    """The clips that were captured and not yet observed, on average over this span."""
    waits_s = (min(seen_at.get(report.key, end), end) - max(report.captured_at, start) for report in reports)
    return round(sum(max(0, wait_s) for wait_s in waits_s) / (end - start), 1)


def _quantile(seconds: Sequence[float], share: float) -> float | None:
    value = sorted(seconds)[math.ceil(share * len(seconds)) - 1] if seconds else math.inf
    return round(value, 3) if math.isfinite(value) else None

"""How time is cut up, and how observations add up."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Self

from recognition.reading import Eyes, Status

SLOT = timedelta(seconds=10)
QUARTER_HOUR = timedelta(minutes=15)
HOURS = range(24)
DAYTIME = range(6, 22)
"""Hours on the wall. The others are the night."""
ENOUGH_OF_A_DAY = timedelta(hours=1) // SLOT
ENOUGH_OF_AN_HOUR = timedelta(minutes=5) // SLOT
"""In readable slots. With fewer, a share says little about that day or hour."""
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# From least to most telling. The bed's sensor says "nobody" all the while that the chair's reads a face.
# Company outranks a reading: while one sensor sees two people, the face before the other may be the visitor's.
_TELLING = (Status.NO_FACE, Status.ERROR, Status.UNREADABLE, Status.READ, Status.SEVERAL_PEOPLE)


def floor(moment: datetime, step: timedelta) -> datetime:
    moment = moment.astimezone(UTC)
    return moment - (moment - _EPOCH) % step


def quarter_hours_between(start: datetime, end: datetime) -> Iterator[datetime]:
    """The start of each that this span touches."""
    start = floor(start, QUARTER_HOUR)
    while start < end:
        yield start
        start += QUARTER_HOUR


def day_bounds(day: date, zone: tzinfo) -> tuple[datetime, datetime]:
    """A local day's start and end in UTC, where subtracting them gives 23 or 25 hours when the clocks change."""
    start, end = (datetime.combine(each, time(), zone).astimezone(UTC) for each in (day, day + timedelta(days=1)))
    return start, end


def tells_more(status: str, than: str) -> bool:
    """Whether a second report of a slot should replace the first."""
    return _TELLING.index(Status(status)) > _TELLING.index(Status(than))


def _added(counters: Iterable[Counter[str]]) -> Counter[str]:
    total: dict[str, int] = {}  # Far quicker to write to than a Counter.
    for counter in counters:
        for name, count in counter.items():
            total[name] = total.get(name, 0) + count
    return Counter(total)


@dataclass
class Tally:
    """Slots counted by what they showed. Each observation is in exactly one of the first three counts."""

    expressions: Counter[str] = field(default_factory=Counter)
    provisional: int = 0
    """Read without a resting face, and so not to be trusted for an expression."""
    gaps: Counter[str] = field(default_factory=Counter)
    """Not read, by status."""
    models: Counter[str] = field(default_factory=Counter)
    """Those that were read, provisionally or not, by the version of the model that read them."""
    negative: int = 0
    """How many of those with an expression were judged to show distress."""
    eyes_read: int = 0
    """In how many of those with an expression the eyes were clearly open or closed."""
    eyes_closed: int = 0

    @classmethod
    def total(cls, parts: Iterable["Tally"]) -> Self:
        parts = list(parts)
        return cls(
            _added(part.expressions for part in parts),
            sum(part.provisional for part in parts),
            _added(part.gaps for part in parts),
            _added(part.models for part in parts),
            sum(part.negative for part in parts),
            sum(part.eyes_read for part in parts),
            sum(part.eyes_closed for part in parts),
        )

    def add(self, other: "Tally") -> None:
        self.provisional += other.provisional
        self.negative += other.negative
        self.eyes_read += other.eyes_read
        self.eyes_closed += other.eyes_closed
        for ours, theirs in (
            (self.expressions, other.expressions),
            (self.gaps, other.gaps),
            (self.models, other.models),
        ):
            for name, count in theirs.items():  # `Counter.update` is slow for so few.
                ours[name] = ours.get(name, 0) + count

    def count(
        self, status: str, expression: str, model: str, *, calibrated: bool, negative: bool, eyes: str, times: int = 1
    ) -> None:
        if status != Status.READ:
            self.gaps[status] += times
            return
        self.models[model] += times
        if calibrated:
            self.expressions[expression] += times
            self.negative += negative * times
            self.eyes_read += bool(eyes) * times
            self.eyes_closed += (eyes == Eyes.CLOSED) * times
        else:
            self.provisional += times

    @property
    def readable(self) -> int:
        return sum(self.expressions.values())

    @property
    def negative_share(self) -> float:
        return self.negative / self.readable if self.readable else 0.0

    @property
    def observed(self) -> int:
        return self.readable + self.provisional + self.gaps.total()

    def coverage(self, span: timedelta) -> float:
        """The share of a span in which the face was read against a resting face."""
        return min(1.0, self.readable * SLOT / span) if span > timedelta() else 0.0


@dataclass
class Hours:
    """A day's slots by the hour on the wall, 0 to 23. A repeated hour holds both, and a skipped one nothing."""

    readable: list[int] = field(default_factory=lambda: [0] * len(HOURS))
    negative: list[int] = field(default_factory=lambda: [0] * len(HOURS))
    eyes_read: list[int] = field(default_factory=lambda: [0] * len(HOURS))
    eyes_closed: list[int] = field(default_factory=lambda: [0] * len(HOURS))

    def add(self, hour: int, tally: Tally) -> None:
        self.readable[hour] += tally.readable
        self.negative[hour] += tally.negative
        self.eyes_read[hour] += tally.eyes_read
        self.eyes_closed[hour] += tally.eyes_closed

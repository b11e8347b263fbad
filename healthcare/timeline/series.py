"""What a chart plots, and on what scale. The screens and the printed report both draw from here."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from healthcare.timeline.comparison import Comparison
from healthcare.timeline.eyes import EyeCount
from healthcare.timeline.ranges import Period, Range
from healthcare.timeline.rules import ENOUGH_OF_A_DAY, Tally
from healthcare.timeline.trends import Trend
from healthcare.timeline.usual import Band
from healthcare.timeline.words import MIX_WORDS
from recognition.reading import PAIN

HOUR_TICKS = {hour: f"{hour:02}:00" for hour in range(0, 25, 6)}
HEAT_STOPS = (0, 0.125, 0.3, 0.5)
"""The shares that get the heat map's four colours. They are the same for everyone, so a colour has one meaning."""


class Share(NamedTuple):
    negative: float
    """Or, in a chart of the eyes, closed."""
    is_well_read: bool


class UsualSpan(NamedTuple):
    """Days are counted from the first of the range, here and in `ComparedSide`."""

    first_day: int
    last_day: int
    band: Band


class ComparedSide(NamedTuple):
    shares_by_day: dict[int, float]
    share: float


def distress_shares(periods: Iterable[Period], *, enough: int = ENOUGH_OF_A_DAY) -> dict[int, Share]:
    """By position. A period in which nothing was read has none, so that it is drawn as a gap."""
    return {
        index: Share(period.tally.negative_share, readable >= enough)
        for index, period in enumerate(periods)
        if (readable := period.tally.readable)
    }


def eye_shares(counts: Iterable[EyeCount], *, enough: int = ENOUGH_OF_A_DAY) -> dict[int, Share]:
    """The same, for eyes closed."""
    return {index: Share(closed / read, read >= enough) for index, (read, closed) in enumerate(counts) if read}


def usual_spans(trend: Trend) -> list[UsualSpan]:
    first = trend.days.periods[0].date
    return [
        UsualSpan((usual.days[0].date - first).days, (usual.days[-1].date - first).days, usual.band)
        for usual in trend.usual
    ]


def compared_sides(days: Range, result: Comparison) -> list[ComparedSide]:
    first = days.periods[0].date
    return [
        ComparedSide({(day - first).days: share for day, share in side.days.items()}, side.share)
        for side in (result.before, result.after)
    ]


def mix_of(tally: Tally) -> dict[str, int]:
    """Readable slots under each of `MIX_WORDS`. Kinds of distress other than pain are too often confused to name."""
    calm = tally.readable - tally.negative
    pain, happy = min(tally.expressions[PAIN], tally.negative), min(tally.expressions["happy"], calm)
    return {"pain": pain, "distress": tally.negative - pain, "neutral": calm - happy, "happy": happy}


def mix_shares(periods: Sequence[Period]) -> dict[str, dict[int, float]]:
    """Each part of the mix that was seen, in the order of stacking, with its share of the time read by position."""
    shares: dict[str, dict[int, float]] = {part: {} for part in MIX_WORDS}
    for index, period in enumerate(periods):
        readable = period.tally.readable
        for part, slots in mix_of(period.tally).items():
            if slots:
                shares[part][index] = slots / readable
    return {part: by_position for part, by_position in shares.items() if by_position}


def percent_ticks(shares: Iterable[float]) -> range:
    """Five, from zero to above all of these. The last is at least 20, so that a small step never looks like a cliff."""
    highest = 100 * max(shares, default=0)
    top = next((each for each in (20, 40, 60, 80) if highest <= each), 100)
    return range(0, top + 1, top // 4)

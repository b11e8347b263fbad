"""95% intervals for a share, a rate and a median."""

from collections.abc import Sequence
from math import floor, sqrt
from statistics import NormalDist, median
from typing import NamedTuple

TAIL = 0.025
Z = NormalDist().inv_cdf(1 - TAIL)
FEWEST_FOR_A_MEDIAN = 6
"""With fewer, even the least and the greatest hold the median less than 95 times in 100."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low


def share(part: int, whole: int) -> Estimate | None:
    """Wilson's score interval."""
    if not whole:
        return None
    centre, reach = part + Z**2 / 2, Z * sqrt(part * (whole - part) / whole + Z**2 / 4)
    return Estimate(part / whole, max(0, (centre - reach) / (whole + Z**2)), min(1, (centre + reach) / (whole + Z**2)))


def rate(events: int, exposure: float) -> Estimate | None:
    """Byar's approximation to the exact Poisson interval."""
    if not exposure:
        return None

    def limit(count: int, z: float) -> float:
        return count * (1 - 1 / (9 * count) + z / (3 * sqrt(count))) ** 3 if count else 0

    return Estimate(events / exposure, limit(events, -Z) / exposure, limit(events + 1, Z) / exposure)


def middle(values: Sequence[float]) -> Estimate | None:
    """The median, between the ranks that the sign test gives."""
    if len(values) < FEWEST_FOR_A_MEDIAN:
        return None
    ranked = sorted(values)
    left_out = max(0, floor((len(ranked) - Z * sqrt(len(ranked)) - 1) / 2))
    return Estimate(median(ranked), ranked[left_out], ranked[-1 - left_out])

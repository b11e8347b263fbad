"""When an alert opens."""

from dataclasses import dataclass
from datetime import datetime, timedelta


@dataclass(frozen=True)
class Rule:
    looks_back: timedelta = timedelta(minutes=10)
    min_readable: int = 30
    opens_at: float = 0.6
    answer_holds: timedelta = timedelta(minutes=15)
    quiet_after_closing: timedelta = timedelta(minutes=15)
    quiet_after_no_distress: timedelta = timedelta(minutes=60)


RULE = Rule()


@dataclass(frozen=True)
class Window:
    """A resident's recent observations that were read against their resting face. Provisional ones are not in it."""

    readable: int = 0
    negative: int = 0
    first_negative_at: datetime | None = None

    @property
    def negative_share(self) -> float:
        return self.negative / self.readable if self.readable else 0.0


def is_mostly_negative(window: Window, rule: Rule) -> bool:
    return window.negative_share >= rule.opens_at


def is_sustained(window: Window, rule: Rule) -> bool:
    return window.readable >= rule.min_readable and is_mostly_negative(window, rule)


def quiet_until(closed_at: datetime, rule: Rule, *, distress_seen: bool) -> datetime:
    """When a new alert may open. A visit that found nothing earns a longer rest."""
    return closed_at + (rule.quiet_after_closing if distress_seen else rule.quiet_after_no_distress)

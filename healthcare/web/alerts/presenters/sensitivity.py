"""How a resident is alerted for, as their page tells it."""

from dataclasses import dataclass
from datetime import datetime

from healthcare.alerts.bar import said_about
from healthcare.alerts.rules import RULE, RULES, Sensitivity, bar_at
from healthcare.alerts.sensitivity import own_sensitivity, the_policy

RETAKE_FROM_BAR = 2


@dataclass(frozen=True)
class ResidentSensitivity:
    resident_id: int
    home: Sensitivity
    own: Sensitivity | None
    bar: int
    suggests_retaking: bool
    """Also on More alerts, where the same words of staff raise no bar."""

    @property
    def in_force(self) -> Sensitivity:
        return self.own or self.home

    @property
    def highest_bar(self) -> int:
        return RULES[self.in_force].highest_bar


def sensitivity_of(resident_id: int, now: datetime) -> ResidentSensitivity:
    home, own = Sensitivity(the_policy().sensitivity), own_sensitivity(resident_id)
    said = said_about(resident_id, now, now)
    bar = bar_at(now, said, RULES[own or home])
    return ResidentSensitivity(resident_id, home, own, bar, bar_at(now, said, RULE) >= RETAKE_FROM_BAR)

"""How a resident is alerted for, as their page tells it."""

from dataclasses import dataclass
from datetime import datetime

from healthcare.alerts.quality import RETAKE_AFTER_FALSE_ALARMS, count_false_alarms
from healthcare.alerts.rules import RULES, Sensitivity, patience
from healthcare.alerts.sensitivity import own_sensitivity, the_policy
from healthcare.timeline.words import duration


@dataclass(frozen=True)
class ResidentSensitivity:
    resident_id: int
    home: Sensitivity
    own: Sensitivity | None
    false_alarms: int

    @property
    def in_force(self) -> Sensitivity:
        return self.own or self.home

    @property
    def longer_wait(self) -> str | None:
        wait = patience(self.false_alarms, RULES[self.in_force])
        return duration(wait) if wait else None

    @property
    def suggests_retaking(self) -> bool:
        return self.false_alarms >= RETAKE_AFTER_FALSE_ALARMS


def sensitivity_of(resident_id: int, now: datetime) -> ResidentSensitivity:
    home = Sensitivity(the_policy().sensitivity)
    return ResidentSensitivity(
        resident_id, home, own_sensitivity(resident_id), count_false_alarms([resident_id], now)[resident_id]
    )

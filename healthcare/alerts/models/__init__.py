from healthcare.alerts.models.alert import Alert, Duty, Event, Outcome, Silence
from healthcare.alerts.models.bar import BarMove
from healthcare.alerts.models.change import Change
from healthcare.alerts.models.episode import Episode
from healthcare.alerts.models.sensitivity import OwnSensitivity, Policy
from healthcare.alerts.models.sensitivity_change import SensitivityChange

__all__ = [
    "Alert",
    "BarMove",
    "Change",
    "Duty",
    "Episode",
    "Event",
    "Outcome",
    "OwnSensitivity",
    "Policy",
    "SensitivityChange",
    "Silence",
]

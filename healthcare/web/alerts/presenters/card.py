from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.alerts.models import Alert
from healthcare.timeline.words import duration
from healthcare.web.alerts.presenters.explanation import explanation


def held_back(alert: Alert) -> str:
    """Why no phone is being called, if none is. Walls show it too, so it does not say that someone is away."""
    if alert.trial:
        return _("Silent trial: nobody is called.")
    if alert.silenced_until:
        return _("Silenced until %(time)s.") % {"time": f"{timezone.localtime(alert.silenced_until):%H:%M}"}
    return "" if alert.sounds else _("Nobody is being called.")


@dataclass(frozen=True)
class AlertCard:
    alert: Alert
    viewer: User
    now: datetime

    @property
    def someone_is_going(self) -> bool:
        return self.alert.someone_is_going(self.now)

    @property
    def is_waiting(self) -> bool:
        return self.alert.sounds and not self.someone_is_going

    @property
    def viewer_is_going(self) -> bool:
        return self.someone_is_going and self.alert.answered_by_id == self.viewer.pk

    @property
    def age(self) -> str:
        return duration(self.now - self.alert.distressed_since)

    @property
    def held_back(self) -> str:
        return held_back(self.alert)

    @property
    def why(self) -> str:
        return explanation(self.alert)

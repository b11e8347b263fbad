from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.alerts.models import Alert
from healthcare.timeline.words import duration
from healthcare.web.alerts.presenters.explanation import explanation


@dataclass(frozen=True)
class AlertCard:
    alert: Alert
    viewer: User
    now: datetime

    @property
    def someone_is_going(self) -> bool:
        return self.alert.someone_is_going(self.now)

    @property
    def viewer_is_going(self) -> bool:
        return self.someone_is_going and self.alert.answered_by_id == self.viewer.pk

    @property
    def age(self) -> str:
        return duration(self.now - self.alert.distressed_since)

    @property
    def held_back(self) -> str:
        """Why no phone is being called, if none is."""
        if self.alert.trial:
            return _("Silent trial: nobody is called.")
        if self.alert.silenced_until:
            return _("Silenced until %(time)s.") % {"time": f"{timezone.localtime(self.alert.silenced_until):%H:%M}"}
        return "" if self.alert.sounds else _("Nobody is being called.")

    @property
    def notes(self) -> list[tuple[str, str]]:
        labels = (_("What came before"), _("What was seen"), _("What helped"))
        texts = (self.alert.came_before, self.alert.note, self.alert.helped)
        return [(label, text) for label, text in zip(labels, texts, strict=True) if text]

    @property
    def why(self) -> str:
        return explanation(self.alert)

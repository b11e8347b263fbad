"""The few audit entries whose detail has words. They are stored in English, and read in any language."""

import re
from collections.abc import Mapping, Sequence

from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import Role
from healthcare.alerts.rules import Sensitivity
from healthcare.audit.models import Action
from healthcare.home.languages import in_english, translated
from healthcare.home.services import RETENTION_PERIODS
from healthcare.residents.models import Resident

_PHRASES: Mapping[str, Sequence[object]] = {
    Action.CHANGED_RETENTION: [*RETENTION_PERIODS.values(), _("no limit")],
    Action.CHANGED_SENSITIVITY: [*Sensitivity.labels, _("silent trial to %(day)s"), _("no silent trial")],
    Action.CHANGED_DETAILS: [field.verbose_name for field in Resident._meta.fields],
}
_PILOT = _("to %(day)s; spot checks a shift: %(by_day)d by day, %(by_night)d by night")
_ROLES = (*Role.labels, _("senior caregiver"))


def in_the_readers_language(action: str, detail: str) -> str:
    if action == Action.PLANNED_PILOT:
        return translated(detail, [_PILOT])
    if action in (Action.INVITED, Action.CHANGED_STAFF):
        return _roles(detail)
    if phrases := _PHRASES.get(action):
        return re.sub(r"[^ ,;:][^,;:]*", lambda part: translated(part[0], phrases), detail)
    return detail


def _roles(detail: str) -> str:
    with in_english():
        roles = "|".join(map(str, _ROLES))

    def one(match: re.Match[str]) -> str:
        words = _("%(role)s in every unit") if match[2] == "every unit" else _("%(role)s in %(unit)s")
        return words % {"role": translated(match[1], _ROLES), "unit": match[2]}

    return re.sub(rf"(?<=[:,] )({roles}) in (.+?)(?=, (?:{roles}) in |$)", one, detail)

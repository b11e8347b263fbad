"""Everything that `papers/inspection.typ` prints."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from healthcare.exports.report.chapter import span_in_words
from healthcare.exports.report.fonts import own_words
from healthcare.home.models import Unit
from healthcare.web.papers.presenters import consents, gaps, responses
from healthcare.web.papers.presenters.heading import heading
from healthcare.web.papers.presenters.scope import Scope


def contents(scope: Scope) -> dict[str, Any]:
    days = span_in_words(scope.first, scope.last)
    of_care = [responses.alerts, responses.rechecks, gaps.unmonitored] if scope.care_units else []
    made = _("Days: %(days)s. Units: %(units)s. Made by %(name)s, %(time)s. Times are those of %(zone)s.") % {
        "days": days,
        "units": _names(scope.units),
        "name": own_words(scope.user.name),
        "time": scope.time(scope.now),
        "zone": scope.home.time_zone,
    }
    whom = _(
        "It covers everyone who lived in the home on these days and whose latest room is in these units. "
        "It leaves out anyone who has been erased, and alerts that were struck out as not the resident."
    )
    limits = _(
        "It shows what was recorded in Mien, and not all the care that was given. Mien can miss distress. "
        "Its accuracy has not been measured on real older people."
    )
    left_out = _(
        "Alerts, pain scores, rechecks and unmonitored time are left out for: %(units)s. "
        "The person who made this pack may not see them. A clinician's pack has them."
    )
    hidden = [unit for unit in scope.units if unit not in scope.care_units]
    return heading(scope.home, _("Inspection pack")) | {
        "days": days,
        "footer": _("Confidential. Mien sees expression, not feeling, and diagnoses nothing."),
        "sentences": [made, whom, limits],
        "cautions": [left_out % {"units": _names(hidden)}] if hidden else [],
        "sections": [section(scope).as_data() for section in (consents.consents, *of_care, gaps.outages)],
    }


def _names(units: Iterable[Unit]) -> str:
    return ", ".join(own_words(unit.name) for unit in units)

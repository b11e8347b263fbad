"""Why an alert opened, in minutes and never in probabilities."""

from datetime import timedelta

from django.utils.translation import gettext as _

from healthcare.alerts.evidence import GRIMACES_OVER
from healthcare.alerts.models import Alert
from healthcare.alerts.rules import RULE
from healthcare.timeline.rules import SLOT

MINUTE = timedelta(minutes=1)


def explanation(alert: Alert) -> str:
    why = _how_often(alert) if alert.grimaces else _how_long(alert)
    return f"{why} {_('It looked like pain.')}" if alert.like_pain else why


def _how_often(alert: Alert) -> str:
    counts = {"times": alert.grimaces, "last": _minutes(GRIMACES_OVER)}
    return _("A look of distress kept coming back: %(times)d times in the last %(last)d minutes.") % counts


def _how_long(alert: Alert) -> str:
    """Where the face was out of sight for part of the time, it says so, and what is usual is for as long a look."""
    minutes = {
        "negative": _minutes(alert.negative * SLOT),
        "seen": _minutes(alert.readable * SLOT),
        "last": _minutes(RULE.looks_back),
    }
    if minutes["seen"] >= minutes["last"] - 1:
        looked = _("Looked distressed for %(negative)d of the last %(last)d minutes") % minutes
    else:
        looked = _("Looked distressed for %(negative)d of the %(seen)d minutes that Mien could see") % minutes
    if alert.usual_share is None:
        return _("%(looked)s.") % {"looked": looked}
    usual = alert.usual_share * alert.readable * SLOT
    if usual < MINUTE:
        return _("%(looked)s; usually under 1.") % {"looked": looked}
    return _("%(looked)s; usually about %(usual)d.") % {"looked": looked, "usual": _minutes(usual)}


def _minutes(span: timedelta) -> int:
    return int(span / MINUTE + 0.5)

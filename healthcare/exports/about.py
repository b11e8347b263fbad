"""What every export says of itself, so that it cannot be misread once it has left Mien."""

from collections.abc import Iterable

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from healthcare.exports.selection import Selection
from healthcare.home.formats import decimal, with_percent_sign

VERSION = 2
"""Of the tables' columns and the FHIR codes. Adding one keeps it; removing or redefining one raises it."""


def facts(selection: Selection) -> dict[str, str]:
    home = selection.home
    coverage = _("%(share)s of the time in the home was read against a resting face")
    return {
        _("Home"): _("%(home)s (simulated)") % {"home": home.name} if home.simulated else home.name,
        **({_("Unit"): selection.unit.name} if selection.unit else {}),
        _("Days"): _("%(first)s to %(last)s") % {"first": selection.first, "last": selection.last},
        _("Time zone"): home.time_zone,
        _("Coverage"): coverage % {"share": with_percent_sign(decimal(f"{100 * selection.total.coverage:.1f}"))},
        _("Model"): versions(selection.total.tally.models) or _("none, since nothing was read"),
        _("Made"): selection.now.astimezone(home.zone).isoformat(" ", "minutes"),
        _("Format"): _("Mien export, version %(version)d") % {"version": VERSION},
    }


def limits(selection: Selection) -> list[str]:
    home = selection.home
    simulated = _("This home is simulated. No real person is shown.")
    forgetful = ngettext(
        "Observations are deleted after %(days)s day. Their summaries remain.",
        "Observations are deleted after %(days)s days. Their summaries remain.",
        home.detail_days or 0,
    ) % {"days": home.detail_days}
    return [
        *([simulated] if home.simulated else []),
        _("Mien sees expression, not feeling. It diagnoses nothing, and cannot tell calm from drowsy."),
        _("Closed eyes are only a sign of drowsiness, and do not show whether someone slept."),
        _("Time in which the face was not read says nothing of how the resident was."),
        _("Parkinson's disease, a stroke, missing teeth and sleep change a face too."),
        _("Accuracy has not been measured on real older people, since no labelled depth data of them is public."),
        *([forgetful] if home.detail_days else []),
    ]


def statement(selection: Selection) -> str:
    """The facts and the limits as one paragraph."""
    return " ".join([*(f"{name}: {fact}." for name, fact in facts(selection).items()), *limits(selection)])


def versions(models: Iterable[str]) -> str:
    return ", ".join(sorted(models))

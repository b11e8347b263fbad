"""What happened during a range, to be marked on its charts."""

from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext, gettext_lazy

from healthcare.alerts.models import Outcome
from healthcare.alerts.queries import opened_between
from healthcare.care.scales import Score
from healthcare.care.timeliness import assessments_between
from healthcare.home.queries import time_after
from healthcare.timeline.models import NoteKind
from healthcare.timeline.notes import notes_between
from healthcare.timeline.ranges import Range

KINDS = {
    "alert": gettext_lazy("Alert"),
    "score": gettext_lazy("Pain score"),
    "medication": gettext_lazy("Medication change"),
    "note": gettext_lazy("Other note"),
    "method": gettext_lazy("New model or resting face"),
}
"""Each is also the name of a colour and a shape."""


class Mark(NamedTuple):
    at: datetime
    kind: str
    words: str
    """Plain text, which staff may have written."""
    score: Score | None = None


def marks_on(resident_id: int, periods: Range) -> list[Mark]:
    start, end = periods.total.starts_at, periods.total.ends_at
    alerts = opened_between([resident_id], start, end)
    outcomes = {value: gettext("Alert: %s") % label for value, label in [*Outcome.choices, ("", gettext("Still open"))]}
    marks = [Mark(at, "alert", outcomes[outcome]) for at, outcome in alerts.values_list("opened_at", "outcome")]
    scored = assessments_between([resident_id], start, end)
    marks += [Mark(each.at, "score", str(each.score), each.score) for each in scored]

    labels = {value: str(label) for value, label in NoteKind.choices}
    notes = notes_between([resident_id], start, end)
    for after, kind, text in notes.values_list(time_after(start, "at"), "kind", "text"):
        words = f"{labels[kind]}: {text}" if text else labels[kind]
        marks.append(Mark(start + after, "medication" if kind == NoteKind.MEDICATION else "note", words))

    marks += [Mark(at, "method", gettext("The resting face was taken again")) for at in periods.resting_face_changes]
    marks += [
        Mark(each.at, "method", gettext("The model changed to %s") % each.model) for each in periods.model_changes
    ]
    return sorted(marks)

"""The page of a before-and-after."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from healthcare.timeline import words
from healthcare.timeline.comparison import Comparison, Declined
from healthcare.web.trends.presenters import charts, tables
from healthcare.web.trends.presenters.frame import Frame, frame_of
from healthcare.web.trends.presenters.history import History
from healthcare.web.trends.presenters.marks import Mark


@dataclass(frozen=True)
class Compared:
    frame: Frame
    chart: charts.Chart
    notes_of_the_day: Sequence[Mark]
    figures: dict[str, str]
    cautions: list[str]
    hours: tables.Table | None = None
    hours_sentence: str = ""


def compared(history: History, result: Comparison | Declined) -> Compared:
    marks = history.marks_by_period.get((result.pivot - history.range.total.date).days, [])
    notes = [mark for mark in marks if mark.kind in ("medication", "note")]
    shown = frame_of(history), charts.before_and_after(history, result), notes
    if isinstance(result, Declined):
        return Compared(*shown, figures={}, cautions=words.cautions(result))

    figures = {
        _("Before"): words.percent(result.before.share),
        _("After"): words.percent(result.after.share),
        _("Difference, in points"): _("%(low)s to %(high)s")
        % {"low": words.points(result.low), "high": words.points(result.high)},
    }
    return Compared(
        *shown, figures, words.cautions(result), tables.matching_hours(result), words.matching_hours(result)
    )

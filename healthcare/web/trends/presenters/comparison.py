"""The page of a before-and-after."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from healthcare.timeline import eyes, eyes_words, words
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
    together: str = ""
    """What distress and the eyes say, side by side."""
    eyes_chart: charts.Chart | None = None
    eyes_figures: dict[str, str] | None = None


def compared(history: History, result: Comparison | Declined) -> Compared:
    marks = history.marks_by_period.get((result.pivot - history.range.total.date).days, [])
    notes = [mark for mark in marks if mark.kind in ("medication", "note")]
    shown = frame_of(history), charts.before_and_after(history, result), notes
    if isinstance(result, Declined):
        return Compared(*shown, figures={}, cautions=words.cautions(result))

    of_the_eyes = eyes.compare_around(history.range, result.pivot)
    found = Compared(
        *shown,
        figures=_figures(result),
        cautions=words.cautions(result),
        hours=tables.matching_hours(result),
        hours_sentence=words.matching_hours(result),
        together=eyes_words.beside_distress(result, of_the_eyes),
    )
    if isinstance(of_the_eyes, Declined):
        return found
    return replace(
        found, eyes_chart=charts.eyes_before_and_after(history, of_the_eyes), eyes_figures=_figures(of_the_eyes)
    )


def _figures(result: Comparison) -> dict[str, str]:
    return {
        _("Before"): words.percent(result.before.share),
        _("After"): words.percent(result.after.share),
        _("Difference, in points"): _("%(low)s to %(high)s")
        % {"low": words.points(result.low), "high": words.points(result.high)},
    }

"""A report's sections on closed eyes."""

from typing import Any

from django.utils.translation import gettext as _

from healthcare.exports.report import charts
from healthcare.exports.report.colours import colour
from healthcare.exports.report.drawing import Drawing, key
from healthcare.timeline import eyes, eyes_words, series, words
from healthcare.timeline.comparison import Comparison, Declined
from healthcare.timeline.ranges import Range

Section = dict[str, Any]

_THIN = "#b5d7e8"


def by_day(axis: charts.Axis) -> list[Section]:
    columns = list(axis.columns())
    if not (shares := series.eye_shares(eyes.count_in(days) for *_edges, days in columns)):
        return []
    drawing, fill = Drawing(28), colour("series-eyes")
    percents = series.percent_ticks(closed for closed, _is_well_read in shares.values())
    ticks = [(each / percents[-1], words.percent(each / 100)) for each in percents]
    drawing.rules(height for height, _label in ticks)
    for index, (closed, is_well_read) in shares.items():
        left, right, _total, _days = columns[index]
        drawing.box(fill if is_well_read else _THIN, left, right, 0, max(100 * closed / percents[-1], 0.01))
    legend = [key(fill, _("Eyes closed"))]
    legend += [] if all(share.is_well_read for share in shares.values()) else [key(_THIN, _("Under an hour read"))]
    sentences = [eyes_words.of_the_daytime(axis.days), eyes_words.how_far_to_trust()]
    return [{"title": _("Eyes closed"), "sentences": sentences, "chart": axis.chart(drawing, ticks, legend)}]


def beside(of_distress: Section, days: Range, distress: Comparison | Declined) -> list[Section]:
    """A before-and-after's section with a sentence on the eyes, and then their own."""
    if isinstance(distress, Declined):
        return [of_distress]
    closed = eyes.compare_around(days, distress.pivot)
    first = of_distress | {"sentences": [*of_distress["sentences"], eyes_words.beside_distress(distress, closed)]}
    if isinstance(closed, Declined):
        return [first]
    sentences = [eyes_words.before_and_after(closed), eyes_words.how_far_to_trust()]
    chart = charts.before_and_after(days, closed, "series-eyes")
    return [first, {"title": eyes_words.verdict(closed), "sentences": sentences, "chart": chart}]

"""A report's charts. They share one axis of days, which long ranges group into weeks or longer."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from healthcare.exports.report.colours import colour, heat
from healthcare.exports.report.drawing import INK, Drawing, key
from healthcare.home.formats import format_date
from healthcare.timeline import series, time_of_day, words
from healthcare.timeline.comparison import Comparison
from healthcare.timeline.ranges import Period, Range
from healthcare.timeline.rules import HOURS
from healthcare.timeline.trends import Trend

Chart = dict[str, Any]

MOST_COLUMNS = 126

_THIN, _USUAL, _USUAL_EDGE, _UNREAD = "#ecc0b9", "#dbe6f7", "#5f82c2", "#eeefeb"
"""For what the screens draw hollow, see-through or hatched."""


@dataclass(frozen=True)
class Marks:
    alerts: Sequence[date]
    medication: Sequence[date]
    scores: Sequence[date] = ()


class Axis:
    def __init__(self, days: Range) -> None:
        self.days, count = days, len(days.periods)
        self.step = 1 if count <= MOST_COLUMNS else 7 * math.ceil(count / 7 / MOST_COLUMNS)
        self._groups = [days.periods[at : at + self.step] for at in range(0, count, self.step)]
        self.totals = [Period.joining(group) for group in self._groups]

    def at(self, day: date, within: float = 0.5) -> float:
        return self.at_index((day - self.days.periods[0].date).days, within)

    def at_index(self, day: int, within: float = 0.5) -> float:
        return (day + within) / len(self.days.periods)

    def columns(self, gap: float = 0.1) -> Iterator[tuple[float, float, Period, Sequence[Period]]]:
        """Each one's left, right, total and days."""
        for total, group in zip(self.totals, self._groups, strict=True):
            inset = gap * len(group)
            yield self.at(group[0].date, inset), self.at(group[-1].date, 1 - inset), total, group

    def chart(self, drawing: Drawing, ticks: Iterable[tuple[float, str]], legend: list[Any]) -> Chart:
        """With coverage under it, so that a gap never passes for calm."""
        coverage, every = Drawing(7), math.ceil(len(self._groups) / 8)
        coverage.box(_UNREAD, 0, 1, 0, 1)
        for left, right, total, _days in self.columns():
            coverage.box(colour("series-read"), left, right, 0, total.coverage)
        pattern = "j M" if self.step == 1 else "j M Y"
        grouped = ngettext("A column is %(days)d day.", "A column is %(days)d days.", self.step) % {"days": self.step}
        return {
            "drawing": drawing.as_data(),
            "ticks": list(ticks),
            "coverage": coverage.as_data(),
            "dates": [(self.at(each.date), format_date(each.date, pattern)) for each in self.totals[::every]],
            "legend": legend,
            "remark": grouped if self.step > 1 else "",
        }


def distress(axis: Axis, trend: Trend, marks: Marks) -> Chart:
    columns, shares, spans = list(axis.columns()), series.distress_shares(axis.totals), series.usual_spans(trend)
    bands = [(axis.at_index(first, 0), axis.at_index(last, 1), band) for first, last, band in spans]
    heights = [*(share.negative for share in shares.values()), *(span.band.high for span in spans)]
    drawing, (top, ticks), distressed = Drawing(42), _scale(heights, room=0.78), colour("series-distress")
    for left, right, band in bands:
        drawing.box(_USUAL, left, right, band.low / top, band.high / top)
    drawing.rules(height for height, _label in ticks)
    for index, share in shares.items():
        left, right, _total, _days = columns[index]
        height = max(share.negative / top, 0.01)  # A day without distress still shows, unlike one that was not read.
        drawing.box(distressed if share.is_well_read else _THIN, left, right, 0, height)
    for left, right, band in bands:  # Over the bars, which hide the band.
        drawing.level(_USUAL_EDGE, left, right, band.high / top, thick_mm=0.3)
    legend = [key(distressed, _("Looked distressed"))]
    legend += [] if all(share.is_well_read for share in shares.values()) else [key(_THIN, _("Under an hour read"))]
    legend += [key(_USUAL, _("Their usual range"))] if bands else []
    for fill, shape, height, days, label in (
        (colour("series-alert"), "triangle", 0.96, marks.alerts, _("Alert")),
        (colour("series-score"), "peak", 0.895, marks.scores, _("Pain score")),
        (colour("series-medication"), "diamond", 0.83, marks.medication, _("Medication change")),
    ):
        for day in sorted(set(days)):
            drawing.mark(fill, shape, axis.at(day), height)
        legend += [key(fill, label, shape)] if days else []
    return axis.chart(drawing, ticks, legend + _changes_of_method(axis, drawing))


def mix(axis: Axis) -> Chart:
    drawing, (_top, ticks) = Drawing(28), _scale([1], room=1)
    columns, stacked, legend = list(axis.columns()), [0.0] * len(axis.totals), []
    for part, shares in series.mix_shares(axis.totals).items():
        fill = colour(f"series-{part}")
        for index, share in shares.items():
            left, right, _total, _days = columns[index]
            drawing.box(fill, left, right, stacked[index], stacked[index] + share)
            stacked[index] += share
        legend.append(key(fill, words.MIX_WORDS[part]))
    return axis.chart(drawing, ticks, legend + _changes_of_method(axis, drawing))


def hours(axis: Axis) -> Chart:
    drawing, ticks = Drawing(48), [(1 - hour / len(HOURS), label) for hour, label in series.HOUR_TICKS.items()]
    drawing.rules(height for height, _label in ticks)
    for left, right, _total, days in axis.columns(gap=0.04):
        for hour, [percent] in enumerate(time_of_day.DaysByHour.of(days).joined().percents):
            if percent is not None:
                top = 1 - hour / len(HOURS)
                drawing.box(heat(percent), left, right, top - 0.93 / len(HOURS), top)
    *cooler, hottest = series.HEAT_STOPS
    legend = [
        *(key(heat(100 * share), words.percent(share)) for share in cooler),
        key(heat(100 * hottest), _("%(share)s or more") % {"share": words.percent(hottest)}),
        key("none", _("Share that looked distressed. Blank: too little was read.")),
    ]
    return axis.chart(drawing, ticks, legend + _changes_of_method(axis, drawing))


def before_and_after(days: Range, result: Comparison, dots: str = "series-distress") -> Chart:
    axis, drawing, sides = Axis(days), Drawing(34), series.compared_sides(days, result)
    top, ticks = _scale([share for side in sides for share in side.shares_by_day.values()], room=0.95)
    distressed, pivot = colour(dots), colour("series-medication")
    drawing.rules(height for height, _label in ticks)
    drawing.upright(pivot, axis.at(result.pivot))
    for shares, whole in sides:
        drawing.level(INK, axis.at_index(min(shares), 0), axis.at_index(max(shares), 1), whole / top, thick_mm=0.5)
        for day, share in shares.items():
            drawing.mark(distressed, "dot", axis.at_index(day), share / top)
    legend = [
        key(distressed, _("One day, over matching hours"), "dot"),
        key(INK, _("Each side as a whole"), "level"),
        key(pivot, _("The day itself, left out"), "line"),
    ]
    return axis.chart(drawing, ticks, legend)


def _scale(shares: Sequence[float], *, room: float) -> tuple[float, list[tuple[float, str]]]:
    """The share at the drawing's top edge, and the ticks. The highest tick is at `room` of its height."""
    percents = series.percent_ticks(shares)
    return percents[-1] / 100 / room, [(room * each / percents[-1], words.percent(each / 100)) for each in percents]


def _changes_of_method(axis: Axis, drawing: Drawing) -> list[Any]:
    days, moments, fill = axis.days, axis.days.changes_of_method, colour("series-method")
    for moment in moments:
        drawing.upright(fill, axis.at(moment.astimezone(days.zone).date(), 0.02))
    return [key(fill, _("New resting face or model"), "line")] if moments else []

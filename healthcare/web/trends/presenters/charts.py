"""A clinician's charts. Each is drawn inside a `Frame`, says in a sentence what it shows, and has a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.utils.translation import gettext as _

from healthcare.timeline import words
from healthcare.timeline.comparison import Comparison, Declined
from healthcare.timeline.rules import ENOUGH_OF_A_DAY, ENOUGH_OF_AN_HOUR, HOURS, SLOT, Hours
from healthcare.timeline.trends import Trend
from healthcare.timeline.usual import Band
from healthcare.web.trends.presenters import tables
from healthcare.web.trends.presenters.frame import Trace, legend_of, series, upright
from healthcare.web.trends.presenters.history import MANY_PERIODS, History, PeriodGroup

SLOTS_IN_A_MINUTE = timedelta(minutes=1) / SLOT
HOTTEST_PERCENT = 50
"""The same for every resident, so that a colour always means the same."""

Stretch = tuple[float, float, Band]


@dataclass(frozen=True)
class Chart:
    id: str
    title: str
    sentence: str
    traces: list[Trace]
    y_axis: dict[str, Any]
    table: tables.Table
    shapes: list[dict[str, Any]] = field(default_factory=list)

    @property
    def figure(self) -> dict[str, Any]:
        return {"data": self.traces, "layout": {"yaxis": self.y_axis, "shapes": self.shapes}}

    @property
    def legend(self) -> dict[str, str]:
        return legend_of(self.traces)


def charts_of(history: History, trend: Trend) -> list[Chart]:
    if history.is_one_day:
        return [mix(history), hours_against_the_usual(history, trend)]
    return [days_against_the_usual(history, trend), heat_map(history), mix(history)]


def mix(history: History) -> Chart:
    """Minutes in each quarter-hour, or shares of each day's time read. A day that was hardly seen is pale."""
    tallies = [period.tally for period in history.range.periods]
    wholes = [SLOTS_IN_A_MINUTE if history.is_one_day else tally.readable / 100 for tally in tallies]
    thin = {index for index, tally in enumerate(tallies) if tally.readable < ENOUGH_OF_A_DAY and not history.is_one_day}
    unit = _(" min") if history.is_one_day else "%"
    traces = []
    for key, word in tables.expressions_in(history).items():
        values = {
            index: tally.expressions[key] / wholes[index]
            for index, tally in enumerate(tallies)
            if key in tally.expressions
        }
        style = (
            {"marker": {"opacity": [0.4 if index in thin else 1 for index in values]}} if thin & values.keys() else {}
        )
        traces.append(series(word, key if key in words.EXPRESSION_WORDS else "other", values, unit, **style))
    minutes = {index: tally.provisional / SLOTS_IN_A_MINUTE for index, tally in enumerate(tallies) if tally.provisional}
    if history.is_one_day and minutes:
        traces.append(series(_("Provisional"), "provisional", minutes, unit))
    ticks = [0, 5, 10, 15] if history.is_one_day else [0, 25, 50, 75, 100]
    y_axis = {"range": [0, ticks[-1]], "tickvals": ticks, "ticksuffix": unit}
    sentence = words.what_was_read(history.range.total)
    return Chart("mix", _("Mix of expressions"), sentence, traces, y_axis, tables.mix(history))


def days_against_the_usual(history: History, trend: Trend) -> Chart:
    first = history.range.periods[0].date
    stretches = [
        ((each.days[0].date - first).days - 0.5, (each.days[-1].date - first).days + 0.5, each.band)
        for each in trend.usual
    ]
    table = tables.against_the_usual(history, lambda row: _band_of(trend, row))
    return _against_the_usual(words.against_the_usual(trend), [*_band(stretches), *_daily_shares(history)], table)


def hours_against_the_usual(history: History, trend: Trend) -> Chart:
    bands, hours = trend.usual_by_hour(), history.rows
    stretches = [
        (row.indexes[0] - 0.5, row.indexes[-1] + 0.5, bands[row.start.hour]) for row in hours if row.start.hour in bands
    ]
    shares = {row: 100 * row.period.tally.negative_share for row in hours if row.period.tally.readable}
    firm, thin = (
        {
            (row.indexes[0] + row.indexes[-1]) / 2: share
            for row, share in shares.items()
            if (row.period.tally.readable >= ENOUGH_OF_AN_HOUR) is enough
        }
        for enough in (True, False)
    )
    traces = [*_band(stretches), *_dots(firm, thin, _("From under 5 minutes"), step=4, size=8)]
    for trace in traces:  # An hour is labelled by its first quarter, and drawn in its middle.
        trace["customdata"] = [history.labels[max(0, int(x - 1.5))] if x is not None else None for x in trace["x"]]
    table = tables.against_the_usual(history, lambda row: bands.get(row.start.hour))
    return _against_the_usual(words.against_the_usual(trend), traces, table)


def heat_map(history: History) -> Chart:
    """An hour that was hardly seen is left blank, and the coolest colour is far from blank."""
    days = [period.hours or Hours() for period in history.range.periods]
    percents = [
        [
            round(100 * day.negative[hour] / day.readable[hour]) if day.readable[hour] >= ENOUGH_OF_AN_HOUR else None
            for day in days
        ]
        for hour in HOURS
    ]
    trace = {
        "type": "heatmap",
        "name": _("Looked distressed: none to %(hottest)d%% or more of the time read") % {"hottest": HOTTEST_PERCENT},
        "meta": "heat",
        "z": percents,
        "y0": 0.5,
        "dy": 1,
        "zmin": 0,
        "zmax": HOTTEST_PERCENT,
        "xgap": int(len(days) <= MANY_PERIODS),
        "ygap": 1,  # With no gap at all, Plotly sets an inline style, which the content security policy refuses.
        "showscale": False,
        "hoverongaps": False,
        "hovertemplate": f"%{{customdata}}<br>{_('Looked distressed')}: %{{z}}%<extra></extra>",
    }
    ticks = [0, 6, 12, 18, 24]
    y_axis = {
        "range": [24, 0],
        "showgrid": False,
        "zeroline": False,
        "tickvals": ticks,
        "ticktext": [f"{hour:02}:00" for hour in ticks],
    }
    return Chart(
        "hours", _("Time of day"), words.time_of_the_day(history.range), [trace], y_axis, tables.by_hour(history)
    )


def before_and_after(history: History, result: Comparison | Declined) -> Chart:
    """Where Mien declines, the days are still drawn, but no level is."""
    first = history.range.total.date
    if isinstance(result, Declined):
        traces, table = _daily_shares(history), tables.against_the_usual(history, None)
    else:
        sides: list[dict[float, float]] = [
            {(day - first).days: 100 * share for day, share in side.days.items()}
            for side in (result.before, result.after)
        ]
        levels = [
            series(
                _("Average"),
                "level",
                dict.fromkeys([min(days) - 0.4, max(days) + 0.4], 100 * side.share),
                "%",
                type="scatter",
                mode="lines",
                hoverinfo="skip",
                hovertemplate="",
            )
            for days, side in zip(sides, (result.before, result.after), strict=True)
        ]
        traces = [*levels, *_dots(sides[0] | sides[1], {}, "", step=1, size=8)]
        table = tables.before_and_after(history, result)
    pivot = upright((result.pivot - first).days)
    pivot["line"]["dash"] = "solid"
    return Chart(
        "sides", words.verdict(result), words.before_and_after(result), traces, _percent_axis(traces), table, [pivot]
    )


def _against_the_usual(sentence: str, traces: list[Trace], table: tables.Table) -> Chart:
    return Chart("share", _("Against their usual"), sentence, traces, _percent_axis(traces), table)


def _band_of(trend: Trend, row: PeriodGroup) -> Band | None:
    """Only if one range holds for all of the row's days."""
    bands = {
        usual.band
        for usual in trend.usual
        if usual.days[0].date <= row.last_day and row.period.date <= usual.days[-1].date
    }
    return bands.pop() if len(bands) == 1 else None


def _daily_shares(history: History) -> list[Trace]:
    firm: dict[float, float] = {}
    thin: dict[float, float] = {}
    for index, day in enumerate(history.range.periods):
        if readable := day.tally.readable:
            (firm if readable >= ENOUGH_OF_A_DAY else thin)[index] = 100 * day.tally.negative_share
    return _dots(firm, thin, _("From under an hour"), step=1, size=8 if len(history.labels) <= MANY_PERIODS else 3)


def _dots(firm: dict[float, float], thin: dict[float, float], thin_name: str, *, step: int, size: int) -> list[Trace]:
    """Neighbours are joined by a line, which breaks at every gap."""
    breaks = {x + step / 2: None for x in firm if x + step not in firm}
    joined: dict[float, float | None] = dict(sorted({**firm, **breaks}.items()))
    style = {"type": "scatter", "cliponaxis": False}
    traces = [
        series(
            _("Looked distressed, of the time read"),
            "sad",
            joined,
            "%",
            mode="lines+markers",
            marker={"size": size},
            line={"width": size / 5},
            **style,
        ),
        series(
            thin_name,
            "thin",
            thin,
            "%",
            mode="markers",
            marker={"size": max(size, 6), "symbol": "circle-open"},
            **style,
        ),
    ]
    return [trace for trace in traces if trace["x"]]


def _band(stretches: Iterable[Stretch]) -> list[Trace]:
    x: list[float | None] = []
    y: list[float | None] = []
    for start, end, band in stretches:
        low, high = round(100 * band.low, 2), round(100 * band.high, 2)
        x += [start, end, end, start, start, None]
        y += [low, low, high, high, low, None]
    style = {"type": "scatter", "mode": "lines", "fill": "toself", "line": {"width": 1}, "hoverinfo": "skip"}
    return [{"name": _("Their usual range"), "meta": "usual", "x": x, "y": y, **style}] if x else []


def _percent_axis(traces: Iterable[Trace]) -> dict[str, Any]:
    """From zero, and never so close that a point or two looks like a cliff."""
    highest = max((y for trace in traces for y in trace["y"] if y is not None), default=0)
    return {"range": [0, min(100, max(20, 1.1 * highest))], "ticksuffix": "%", "nticks": 6}

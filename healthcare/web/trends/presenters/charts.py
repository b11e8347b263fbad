"""A clinician's charts. Each is drawn inside a `Frame`, says in a sentence what it shows, and has a table."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from healthcare.timeline import eyes, eyes_words, series, words
from healthcare.timeline.comparison import Comparison, Declined
from healthcare.timeline.rules import ENOUGH_OF_AN_HOUR, SLOT
from healthcare.timeline.time_of_day import DaysByHour
from healthcare.timeline.trends import Trend
from healthcare.timeline.usual import Band
from healthcare.web.trends.presenters import tables
from healthcare.web.trends.presenters.frame import Trace, legend_of, trace_of, upright
from healthcare.web.trends.presenters.history import MANY_PERIODS, History, PeriodGroup

SLOTS_IN_A_MINUTE = timedelta(minutes=1) / SLOT
HOTTEST_PERCENT = round(100 * series.HEAT_STOPS[-1])
Stretch = tuple[float, float, Band]


class Plotted(NamedTuple):
    """What a row of dots stands for."""

    name: object
    colour: str
    thin_colour: str


DISTRESS = Plotted(gettext_lazy("Looked distressed, of the time read"), "distress", "thin")
EYES = Plotted(gettext_lazy("Eyes closed, of the time they were read"), "eyes", "eyes-thin")


@dataclass(frozen=True)
class Chart:
    id: str
    title: str
    sentence: str
    traces: list[Trace]
    y_axis: dict[str, Any]
    tabulate: Callable[[], tables.Table]
    shapes: list[dict[str, Any]] = field(default_factory=list)
    remark: str = ""

    @property
    def table(self) -> tables.Table:
        return self.tabulate()

    @property
    def figure(self) -> dict[str, Any]:
        return {"data": self.traces, "layout": {"yaxis": self.y_axis, "shapes": self.shapes}}

    @property
    def legend(self) -> dict[str, str]:
        return legend_of(self.traces)


def charts_of(history: History, trend: Trend) -> list[Chart]:
    of_the_eyes = [eyes_closed(history)] if history.range.total.tally.eyes_read else []
    if history.is_one_day:
        return [mix(history), hours_against_the_usual(history, trend), *of_the_eyes]
    return [days_against_the_usual(history, trend), heat_map(history), mix(history), *of_the_eyes]


def mix(history: History) -> Chart:
    """Minutes in each quarter-hour, or shares of each day's time read. A day that was hardly seen is pale."""
    tallies = [period.tally for period in history.range.periods]
    thin = set() if history.is_one_day else {index for index, share in history.shares.items() if not share.is_well_read}
    unit = _(" min") if history.is_one_day else "%"
    traces = []
    for part, part_shares in series.mix_shares(history.range.periods).items():
        values = {
            index: share * (tallies[index].readable / SLOTS_IN_A_MINUTE if history.is_one_day else 100)
            for index, share in part_shares.items()
        }
        style = {} if thin.isdisjoint(values) else {"marker": {"opacity": [0.4 if x in thin else 1 for x in values]}}
        traces.append(trace_of(str(words.MIX_WORDS[part]), part, values, unit, **style))
    minutes = {index: tally.provisional / SLOTS_IN_A_MINUTE for index, tally in enumerate(tallies) if tally.provisional}
    if history.is_one_day and minutes:
        traces.append(trace_of(_("Provisional"), "provisional", minutes, unit))
    ticks = [0, 5, 10, 15] if history.is_one_day else list(series.percent_ticks([1]))
    y_axis = {"range": [0, ticks[-1]], "tickvals": ticks, "ticksuffix": unit}
    sentence = words.what_was_read(history.range.total)
    return Chart("mix", _("Mix of expressions"), sentence, traces, y_axis, partial(tables.mix, history))


def days_against_the_usual(history: History, trend: Trend) -> Chart:
    stretches = [(first - 0.5, last + 0.5, band) for first, last, band in series.usual_spans(trend)]
    table = partial(tables.against_the_usual, history, lambda row: _band_of(trend, row))
    traces = [*_band(stretches), *_daily_dots(history, history.shares, DISTRESS)]
    return _against_the_usual(words.against_the_usual(trend), traces, table)


def hours_against_the_usual(history: History, trend: Trend) -> Chart:
    bands, hours = trend.usual_by_hour(), history.rows
    stretches = [
        (row.indexes[0] - 0.5, row.indexes[-1] + 0.5, bands[row.start.hour]) for row in hours if row.start.hour in bands
    ]
    shares = series.distress_shares((row.period for row in hours), enough=ENOUGH_OF_AN_HOUR)
    traces = [*_band(stretches), *_hourly_dots(history, shares, DISTRESS)]
    table = partial(tables.against_the_usual, history, lambda row: bands.get(row.start.hour))
    return _against_the_usual(words.against_the_usual(trend), traces, table)


def heat_map(history: History) -> Chart:
    """The coolest colour is far from blank."""
    days = DaysByHour.of(history.range.periods)
    trace = {
        "type": "heatmap",
        "name": _("Looked distressed: none to %(hottest)d%% or more of the time read") % {"hottest": HOTTEST_PERCENT},
        "meta": "heat",
        "z": days.percents,
        "y0": 0.5,
        "dy": 1,
        "zmin": 0,
        "zmax": HOTTEST_PERCENT,
        "xgap": int(len(days.dates) <= MANY_PERIODS),
        "ygap": 1,  # With no gap at all, Plotly sets an inline style, which the content security policy refuses.
        "showscale": False,
        "hoverongaps": False,
        "hovertemplate": f"%{{customdata}}<br>{_('Looked distressed')}: %{{z}}%<extra></extra>",
    }
    y_axis = {
        "range": [24, 0],
        "showgrid": False,
        "zeroline": False,
        "tickvals": list(series.HOUR_TICKS),
        "ticktext": list(series.HOUR_TICKS.values()),
    }
    return Chart(
        "hours", _("Time of day"), words.time_of_the_day(days), [trace], y_axis, partial(tables.by_hour, days.total)
    )


def eyes_closed(history: History) -> Chart:
    """One day shows every hour. Many days show only their daytime, which a night in bed would outweigh."""
    if history.is_one_day:
        counts = [eyes.count_in([row.period]) for row in history.rows]
        traces = _hourly_dots(history, series.eye_shares(counts, enough=ENOUGH_OF_AN_HOUR), EYES)
        sentence = eyes_words.of_a_day(history.range.total)
    else:
        counts = [eyes.count_in([day]) for day in history.range.periods]
        traces = _daily_dots(history, series.eye_shares(counts), EYES)
        sentence = eyes_words.of_the_daytime(history.range)
    table, axis = partial(tables.eyes_closed, history), _percent_axis(traces)
    return Chart("eyes", _("Eyes closed"), sentence, traces, axis, table, remark=eyes_words.how_far_to_trust())


def before_and_after(history: History, result: Comparison | Declined) -> Chart:
    """Where Mien declines, the days are still drawn, but no level is."""
    if isinstance(result, Declined):
        traces, table = _daily_dots(history, history.shares, DISTRESS), partial(tables.against_the_usual, history, None)
    else:
        traces, table = _sides(history, result, DISTRESS), partial(tables.before_and_after, history, result)
    title, sentence = words.verdict(result), words.before_and_after(result)
    return Chart("sides", title, sentence, traces, _percent_axis(traces), table, [_pivot(history, result)])


def eyes_before_and_after(history: History, result: Comparison) -> Chart:
    traces, table = _sides(history, result, EYES), partial(tables.before_and_after, history, result)
    title, sentence = eyes_words.verdict(result), eyes_words.before_and_after(result)
    shapes, remark = [_pivot(history, result)], eyes_words.how_far_to_trust()
    return Chart("eyes", title, sentence, traces, _percent_axis(traces), table, shapes, remark)


def _sides(history: History, result: Comparison, plotted: Plotted) -> list[Trace]:
    sides = series.compared_sides(history.range, result)
    levels = [
        trace_of(
            _("Average"),
            "level",
            dict.fromkeys([min(days) - 0.4, max(days) + 0.4], 100 * share),
            "%",
            type="scatter",
            mode="lines",
            hoverinfo="skip",
            hovertemplate="",
        )
        for days, share in sides
    ]
    shares = {day: series.Share(share, True) for side in sides for day, share in side.shares_by_day.items()}
    return [*levels, *_dots(shares, plotted, "", step=1, size=8)]


def _pivot(history: History, result: Comparison | Declined) -> dict[str, Any]:
    pivot = upright((result.pivot - history.range.total.date).days)
    pivot["line"]["dash"] = "solid"
    return pivot


def _against_the_usual(sentence: str, traces: list[Trace], table: Callable[[], tables.Table]) -> Chart:
    return Chart("share", _("Against their usual"), sentence, traces, _percent_axis(traces), table)


def _band_of(trend: Trend, row: PeriodGroup) -> Band | None:
    """Only if one range holds for all of the row's days."""
    bands = {
        usual.band
        for usual in trend.usual
        if usual.days[0].date <= row.last_day and row.period.date <= usual.days[-1].date
    }
    return bands.pop() if len(bands) == 1 else None


def _daily_dots(history: History, shares: Mapping[int, series.Share], plotted: Plotted) -> list[Trace]:
    size = 8 if len(history.labels) <= MANY_PERIODS else 3
    return _dots(shares, plotted, _("From under an hour"), step=1, size=size)


def _hourly_dots(history: History, shares: Mapping[int, series.Share], plotted: Plotted) -> list[Trace]:
    """`shares` are by row. An hour is labelled by its first quarter, and drawn in its middle."""
    hours = history.rows
    in_the_middle = {(hours[at].indexes[0] + hours[at].indexes[-1]) / 2: share for at, share in shares.items()}
    traces = _dots(in_the_middle, plotted, _("From under 5 minutes"), step=4, size=8)
    for trace in traces:
        trace["customdata"] = [history.labels[max(0, int(x - 1.5))] for x in trace["x"]]
    return traces


def _dots(shares: Mapping[Any, series.Share], plotted: Plotted, thin_name: str, *, step: int, size: int) -> list[Trace]:
    """Well-read neighbours are joined by a line, which breaks at every gap."""
    firm = {x: 100 * share.negative for x, share in shares.items() if share.is_well_read}
    thin = {x: 100 * share.negative for x, share in shares.items() if not share.is_well_read}
    breaks = {x + step / 2: None for x in firm if x + step not in firm}
    joined: dict[float, float | None] = dict(sorted({**firm, **breaks}.items()))
    style = {"type": "scatter", "cliponaxis": False}
    traces = [
        trace_of(
            plotted.name,
            plotted.colour,
            joined,
            "%",
            mode="lines+markers",
            marker={"size": size},
            line={"width": size / 5},
            **style,
        ),
        trace_of(
            thin_name,
            plotted.thin_colour,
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
    ticks = series.percent_ticks(y / 100 for trace in traces for y in trace["y"] if y is not None)
    return {"range": [0, ticks[-1]], "ticksuffix": "%", "tickvals": list(ticks)}

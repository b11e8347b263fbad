"""Plotly figures of a `History`: what was seen above, coverage and the cause of each gap below.

They are plain dicts, which spares the web process Plotly's import. Colours are left to the page: each trace's `meta`
names a CSS variable, so that charts follow the dark scheme. Periods are numbered along x, because an axis of local
times would fold the repeated hour of an autumn night onto itself.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from html import escape
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from healthcare.timeline.rules import SLOT, Tally
from healthcare.web.presenters.history import History, Period
from recognition.reading import Status

Trace = dict[str, Any]

SLOTS_IN_A_MINUTE = timedelta(minutes=1) / SLOT
ENOUGH_OF_A_DAY = timedelta(hours=1)
# Negative expressions come first, so that they sit on the axis, where heights are easiest to compare.
EXPRESSION_WORDS = {
    "sad": gettext_lazy("Sad"),
    "anger": gettext_lazy("Angry"),
    "disgust": gettext_lazy("Disgusted"),
    "surprise": gettext_lazy("Surprised"),
    "neutral": gettext_lazy("Neutral"),
    "happy": gettext_lazy("Happy"),
}
GAP_WORDS = {
    Status.UNREADABLE: gettext_lazy("Face unreadable"),
    Status.SEVERAL_PEOPLE: gettext_lazy("Someone else there"),
    Status.NO_FACE: gettext_lazy("Not in view"),
    Status.ERROR: gettext_lazy("Fault"),
}


@dataclass(frozen=True)
class Chart:
    seen: list[Trace]
    coverage: list[Trace]
    layout: dict[str, Any]

    @property
    def figure(self) -> dict[str, Any]:
        return {"data": self.seen + self.coverage, "layout": self.layout}


def day_chart(history: History) -> Chart:
    """Minutes of each expression in each quarter-hour."""
    periods = history.periods
    others = sorted(history.total.expressions.keys() - EXPRESSION_WORDS.keys())
    series = [(key, str(word), key) for key, word in EXPRESSION_WORDS.items()]
    series += [(key, escape(key), "other") for key in others]
    seen = [
        _bars(periods, word, colour, [each.tally.expressions[key] / SLOTS_IN_A_MINUTE for each in periods], _(" min"))
        for key, word, colour in series
    ]
    minutes = [each.tally.provisional / SLOTS_IN_A_MINUTE for each in periods]
    seen.append(_bars(periods, _("Provisional"), "provisional", minutes, _(" min")))
    ticks = [index for index, each in enumerate(periods) if (each.starts_at.hour % 6, each.starts_at.minute) == (0, 0)]
    y_axis = {"range": [0, 17.5], "tickvals": [0, 5, 10, 15], "ticksuffix": _(" min")}
    return _chart(periods, seen, ticks, y_axis, alerts_at=16.3)


def month_chart(history: History) -> Chart:
    """The share of each day's readable time that looked distressed. A day that was hardly seen is drawn pale."""
    periods = history.periods
    shares = [100 * each.tally.negative_share for each in periods]
    top = max(10.0, *shares)
    firm = [
        share * (each.tally.readable * SLOT >= ENOUGH_OF_A_DAY) for share, each in zip(shares, periods, strict=True)
    ]
    thin = [share - part for share, part in zip(shares, firm, strict=True)]
    seen = [
        _bars(periods, _("Looked distressed, of the time read"), "sad", firm, "%"),
        _bars(periods, _("The same, from under an hour"), "thin", thin, "%"),
    ]
    ticks = list(range(len(periods) - 2, -1, -7))
    return _chart(periods, seen, ticks, {"range": [0, 1.2 * top], "ticksuffix": "%", "nticks": 5}, alerts_at=1.1 * top)


def _chart(
    periods: Sequence[Period], seen: list[Trace], ticks: list[int], y_axis: dict[str, Any], *, alerts_at: float
) -> Chart:
    layout = {
        "barmode": "stack",
        "showlegend": False,
        "margin": {"l": 56, "r": 8, "t": 4, "b": 28},
        "xaxis": {
            "anchor": "y2",
            "range": [-0.5, len(periods) - 0.5],
            "tickvals": ticks,
            "ticktext": [periods[index].label for index in ticks],
            "tickangle": 0,
            "ticks": "outside",
            "fixedrange": True,
            "showgrid": False,
            "zeroline": False,
        },
        "yaxis": {"domain": [0.32, 1], "fixedrange": True, **y_axis},
        "yaxis2": {"domain": [0, 0.22], "fixedrange": True, "range": [0, 100], "tickvals": [0, 100], "ticksuffix": "%"},
    }
    seen = [*seen, _alert_marks(periods, alerts_at)]
    return Chart(_not_empty(seen), _not_empty(_coverage(periods)), layout)


def _coverage(periods: Sequence[Period]) -> list[Trace]:
    def share(word: str, colour: str, slots: Callable[[Tally], int]) -> Trace:
        percents = [100 * slots(each.tally) / max(each.elapsed / SLOT, each.tally.observed, 1) for each in periods]
        return _bars(periods, word, colour, percents, "%") | {"yaxis": "y2"}

    def gap(status: Status) -> Trace:
        return share(str(GAP_WORDS[status]), status.value, lambda tally: tally.gaps[status])

    unreported = [
        100 * max(0, 1 - each.tally.observed * SLOT / each.elapsed) if each.elapsed else 0 for each in periods
    ]
    return [
        share(_("Face read"), "read", lambda tally: tally.readable),
        share(_("Provisional"), "provisional", lambda tally: tally.provisional),
        *map(gap, GAP_WORDS),
        _bars(periods, _("Not monitored"), "unreported", unreported, "%") | {"yaxis": "y2"},
    ]


def _bars(periods: Sequence[Period], name: str, colour: str, values: Sequence[float], unit: str) -> Trace:
    drawn = [index for index, value in enumerate(values) if value]
    return {
        "type": "bar",
        "name": name,
        "meta": colour,
        "x": drawn,
        "y": [round(values[index], 2) for index in drawn],
        "width": 0.85,
        "customdata": [periods[index].label for index in drawn],
        "hovertemplate": f"%{{customdata}}<br>%{{fullData.name}}: %{{y:.1f}}{unit}<extra></extra>",
    }


def _alert_marks(periods: Sequence[Period], height: float) -> Trace:
    marked = [index for index, each in enumerate(periods) if each.alerts]
    return {
        "type": "scatter",
        "mode": "markers",
        "name": _("Alert"),
        "meta": "alert",
        "x": marked,
        "y": [height] * len(marked),
        "marker": {"symbol": "triangle-down", "size": 11},
        "cliponaxis": False,
        "customdata": [periods[index].label for index in marked],
        "hovertemplate": "%{customdata}<br>%{fullData.name}<extra></extra>",
    }


def _not_empty(traces: list[Trace]) -> list[Trace]:
    return [trace for trace in traces if trace["x"]]

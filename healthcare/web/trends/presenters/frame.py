"""What every Plotly chart of a `History` shares: marks above it, coverage under it, and the axis of time.

Figures are plain dicts, which spares the web process Plotly's import and its slow validation. Colours are left to the
page: each trace's `meta` names a CSS variable, so that charts follow the dark scheme. Periods are numbered along x,
because an axis of local times would fold the repeated hour of an autumn night onto itself.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape, unescape
from typing import Any

from django.utils.translation import gettext as _

from healthcare.home.formats import decimal
from healthcare.timeline.series import HEAT_STOPS
from healthcare.web.trends.presenters.coverage import CAUSES
from healthcare.web.trends.presenters.history import MANY_PERIODS, History
from healthcare.web.trends.presenters.marks import KINDS, Mark

Trace = dict[str, Any]

MARKS_IN_A_LABEL, LETTERS_IN_A_MARK = 4, 48
_LANES = {
    "alert": (3, "triangle-down", 11),
    "score": (2, "triangle-up", 9),
    "medication": (1, "diamond", 9),
    "note": (0, "circle", 5),
}
_FIXED = {"fixedrange": True, "zeroline": False, "ticklabelstandoff": 4}


@dataclass(frozen=True)
class Frame:
    """A page carries it once, and `charts.js` draws it around each figure."""

    marks: list[Trace]
    coverage: list[Trace]
    layout: dict[str, Any]
    labels: Sequence[str]

    @property
    def figure(self) -> dict[str, Any]:
        heat_stops = [share / HEAT_STOPS[-1] for share in HEAT_STOPS]
        return {
            "data": self.marks + self.coverage,
            "layout": self.layout,
            "labels": self.labels,
            "heatStops": heat_stops,
        }

    @property
    def marks_legend(self) -> dict[str, str]:
        return legend_of(self.marks)

    @property
    def coverage_legend(self) -> dict[str, str]:
        return legend_of(self.coverage)


def frame_of(history: History) -> Frame:
    marks = _marks(history)
    changes = [index for trace in marks if trace["meta"] == "method" for index in trace["x"]]
    layout = {
        "barmode": "stack",
        "bargap": 0.15 if len(history.labels) <= MANY_PERIODS else 0,
        "hovermode": "closest",
        "separators": decimal("."),
        "showlegend": False,
        "dragmode": False,
        "margin": {"l": 54, "r": 12, "t": 2, "b": 28},
        "shapes": [upright(index) for index in changes],
        "xaxis": {
            "anchor": "y2",
            "range": [-0.5, len(history.labels) - 0.5],
            "tickvals": list(history.ticks),
            "ticktext": list(history.ticks.values()),
            "tickangle": 0,
            "ticks": "outside",
            "showgrid": False,
            **_FIXED,
        },
        "yaxis": {"domain": [0.22, 0.83 if marks else 0.97], **_FIXED, "zeroline": True},
        "yaxis2": {
            "domain": [0, 0.15],
            "range": [0, 100],
            "tickvals": [50],
            "ticktext": [_("Seen")],
            "showgrid": False,
            **_FIXED,
        },
        "yaxis3": {"domain": [0.86, 1], "range": [-0.7, 3.8], "visible": False, **_FIXED},
    }
    return Frame(marks, _coverage(history), layout, history.labels)


def legend_of(traces: Iterable[Trace]) -> dict[str, str]:
    """Colours by name."""
    return {unescape(trace["name"]): trace["meta"] for trace in traces}


def upright(x: float) -> dict[str, Any]:
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": {"dash": "dot", "width": 1.5}}


def trace_of(name: object, colour: str, values: Mapping[Any, float | None], unit: str, **style: Any) -> Trace:
    """Bars, unless `style` says otherwise. `values` are by period."""
    return {
        "type": "bar",
        "name": _as_text(str(name)),
        "meta": colour,
        "x": list(values),
        "y": [value and round(100 * value) / 100 for value in values.values()],  # `round(value, 2)` is far slower.
        "hovertemplate": f"%{{customdata}}<br>%{{fullData.name}}: %{{y:.1f}}{unit}<extra></extra>",
        **style,
    }


def _coverage(history: History) -> list[Trace]:
    percents: dict[str, dict[int, float]] = {cause: {} for cause in CAUSES}
    for index, slots in enumerate(history.slots):
        whole = sum(slots.values())
        for cause, count in slots.items():
            if count:
                percents[cause][index] = 100 * count / whole
    return [trace_of(CAUSES[cause], cause, values, "%", yaxis="y2") for cause, values in percents.items() if values]


def _marks(history: History) -> list[Trace]:
    traces = []
    for kind, name in KINDS.items():
        marked = {
            index: alike
            for index, marks in history.marks_by_period.items()
            if (alike := [mark for mark in marks if mark.kind == kind])
        }
        lane, symbol, size = _LANES.get(kind, (3, "square", 9))
        style = {
            "type": "scatter",
            "mode": "markers",
            "yaxis": "y3",
            "cliponaxis": False,
            "marker": {"symbol": symbol, "size": size if len(history.labels) <= MANY_PERIODS else 0.7 * size},
            "text": [_label(marks) for marks in marked.values()],
            "hovertemplate": "%{customdata}<br>%{text}<extra></extra>",
        }
        if marked:
            traces.append(trace_of(name, kind, dict.fromkeys(marked, lane), "", **style))
    return traces


def _label(marks: Sequence[Mark]) -> str:
    more = "\N{HORIZONTAL ELLIPSIS}"
    lines = [mark.words[:LETTERS_IN_A_MARK] + more * (len(mark.words) > LETTERS_IN_A_MARK) for mark in marks]
    return "<br>".join(map(_as_text, lines[:MARKS_IN_A_LABEL] + [more] * (len(lines) > MARKS_IN_A_LABEL)))


def _as_text(label: str) -> str:
    """Plotly reads a label as HTML, but would show an escaped quotation mark as it is written."""
    return escape(label, quote=False)

"""The staff's pain scores on the same axis of time as a clinician's other charts."""

from collections import defaultdict
from datetime import datetime
from functools import partial
from math import ceil
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.care.scales import Scale
from healthcare.home.formats import format_date
from healthcare.web.trends.presenters.charts import Chart
from healthcare.web.trends.presenters.frame import trace_of
from healthcare.web.trends.presenters.history import History
from healthcare.web.trends.presenters.tables import Table

MOST_STEPS = 5


class _Dot(NamedTuple):
    period: int
    at: datetime
    total: int


def score_charts(history: History) -> list[Chart]:
    """One for each scale, since scores on two cannot be compared."""
    dots: defaultdict[Scale, list[_Dot]] = defaultdict(list)
    for period, marks in history.marks_by_period.items():
        for mark in marks:
            if mark.score:
                dots[mark.score.scale].append(_Dot(period, mark.at, mark.score.total))
    return [_chart(f"scores-{number}", scale, own) for number, (scale, own) in enumerate(dots.items())]


def _chart(name: str, scale: Scale, dots: list[_Dot]) -> Chart:
    totals = [dot.total for dot in dots]
    style = {"type": "scatter", "mode": "markers", "cliponaxis": False, "marker": {"symbol": "triangle-up", "size": 10}}
    trace = trace_of(scale.title, "score", {}, "", hovertemplate="%{customdata}: %{y}<extra></extra>", **style)
    trace |= {"x": [dot.period for dot in dots], "y": totals}  # A period can have several.
    axis = {"range": [0, scale.highest], "tick0": 0, "dtick": ceil(scale.highest / MOST_STEPS)}
    facts = {"latest": totals[-1], "top": scale.highest, "time": _when(dots[-1]), "highest": max(totals)}
    sentence = _("The latest score was %(latest)d of %(top)d, on %(time)s. The highest was %(highest)d.")
    title = _("Pain scores: %(scale)s") % {"scale": scale.title}
    return Chart(name, title, sentence % facts, [trace], axis, partial(_table, dots))


def _table(dots: list[_Dot]) -> Table:
    return Table([_("When"), _("Pain score")], [(_when(dot), "", [dot.total]) for dot in dots])


def _when(dot: _Dot) -> str:
    return format_date(timezone.localtime(dot.at), "j M Y, H:i")

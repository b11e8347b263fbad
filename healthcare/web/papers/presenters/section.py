"""The parts that `papers/inspection.typ` lays out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

MOST_LISTED = 300
NOTHING = "\N{EN DASH}"


@dataclass(frozen=True)
class Table:
    title: str
    heads: Sequence[str]
    widths: Sequence[float]
    rows: Sequence[Sequence[str]]
    remark: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    figures: Mapping[str, object]
    sentences: Sequence[str]
    tables: Sequence[Table]

    def as_data(self) -> dict[str, object]:
        figures = [(label, str(figure)) for label, figure in self.figures.items()]
        return vars(self) | {"figures": figures, "tables": [vars(table) for table in self.tables if table.rows]}


def if_cut_short(count: int) -> str:
    """For a list that keeps its `MOST_LISTED` longest."""
    some = _("These are the %(shown)d that took longest, of %(all)d. To list them all, choose fewer days or one unit.")
    return some % {"shown": MOST_LISTED, "all": count} if count > MOST_LISTED else ""

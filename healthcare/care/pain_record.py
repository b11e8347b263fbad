"""Scores, actions and rechecks as one list. It takes one query, which is all that the handover has to spare."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, Literal, NamedTuple

from django.db.models import CharField, DateTimeField, F, IntegerField, Q, QuerySet, Value
from django.db.models.functions import Cast, Coalesce
from django.utils.translation import gettext as _

from healthcare.care.models import Assessment, CareAction, Help, Recheck, Result, Timing, timing_of
from healthcare.care.scales import Scale, Score
from healthcare.home.queries import among
from healthcare.timeline.words import duration

Kind = Literal["score", "recheck", "action"]
_AT_ONE_VISIT = ("recheck", "score", "action")


class Entry(NamedTuple):
    kind: Kind
    id: int
    resident_id: int
    at: datetime
    """When a recheck ended, or when it is due if it is open."""
    by_id: int | None
    by: str | None
    word: str
    """The kind of action, or the result of a recheck. An open recheck has none."""
    text: str
    due_at: datetime | None
    score: Score | None
    """A recheck has the earlier one."""

    @property
    def is_open(self) -> bool:
        return self.kind == "recheck" and not self.word

    def timing(self, now: datetime) -> Timing:
        return timing_of(self.due_at or self.at, None if self.is_open else self.at, self.word, now)

    @property
    def what(self) -> str:
        if self.kind != "recheck":
            return str(self.score or Help(self.word).label)
        if self.is_open:
            return _("Recheck: still to do")
        result = {"result": Result(self.word).label}
        if self.due_at and self.timing(self.at) == Timing.LATE:
            return _("Recheck, %(span)s late: %(result)s") % (result | {"span": duration(self.at - self.due_at)})
        return _("Recheck: %(result)s") % result


def entries_between(resident_ids: Collection[int], start: datetime, end: datetime) -> list[Entry]:
    """Oldest first, both edges included. Rechecks that are open now are there whatever the span."""
    theirs, span = Q(resident__in=among(resident_ids)), (start, end)
    no_text, no_time = Value("", CharField()), Cast(Value(None), DateTimeField())
    no_score = (no_text, no_text, *[Cast(Value(None), IntegerField())] * 2)
    scores = Assessment.objects.filter(theirs, at__range=span)
    actions = CareAction.objects.filter(theirs, at__range=span)
    rechecks = Recheck.objects.filter(theirs, Q(ended_at=None) | Q(ended_at__range=span))
    rows = _rows(scores, "score", F("at"), no_text, no_text, no_time, *_score()).union(
        _rows(actions, "action", F("at"), F("kind"), F("text"), no_time, *no_score),
        _rows(
            rechecks, "recheck", Coalesce("ended_at", "due_at"), F("result"), no_text, F("due_at"), *_score("earlier__")
        ),
        all=True,
    )
    entries = [
        Entry._make((*row, None if total is None else Score(Scale(scale, name, highest), total)))
        for *row, scale, name, highest, total in rows
    ]
    return sorted(entries, key=lambda each: (each.at, _AT_ONE_VISIT.index(each.kind), each.id))


def _score(path: str = "") -> list[F]:
    return [F(f"{path}{name}") for name in ("scale", "scale_name", "highest", "total")]


def _rows(rows: QuerySet[Any], kind: Kind, at: Any, *more: Any) -> QuerySet[Any, Any]:
    cells = (Value(kind, CharField()), F("pk"), F("resident"), at, F("by"), F("by__name"), *more)
    named: dict[str, Any] = {f"cell_{index}": cell for index, cell in enumerate(cells)}
    rows = rows.annotate(**named)
    return rows.values_list(*named)

"""Alerts, episodes, notes and slow changes. Each belongs to the day on which it began, so no two ranges share one."""

from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from healthcare.alerts.models import Alert, Change, Episode, Outcome
from healthcare.care.models import SAW_THEM, Finding, Sign, SpotCheck
from healthcare.exports.selection import Selection
from healthcare.exports.tables.table import Chunks, Column, Kind, Table
from healthcare.residents.models import Stay
from healthcare.timeline.models import Note, NoteKind

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


def dated_table(
    name: str, title: "StrOrPromise", meaning: str, rows: QuerySet[Any], time: str, fields: Mapping[Column, Any]
) -> Table:
    """`time` names the field by which they are dated, and `fields` says where each further column comes from."""

    def between(start: datetime, end: datetime) -> QuerySet[Any]:
        return rows.filter(**{f"{time}__gte": start, f"{time}__lt": end})

    def read(selection: Selection, stay: Stay, since: datetime) -> Chunks:
        theirs = between(since, selection.end).filter(resident=stay.resident_id)
        yield list(theirs.order_by(time, "pk").values_list(time, "pk", *fields.values()))

    def estimate(selection: Selection) -> int:
        return between(selection.start, selection.end).filter(resident__in=selection.resident_ids).count()

    leading = (Column("time", Kind.MOMENT, "When it began."), Column("id", Kind.COUNT, "Unique in this table."))
    return Table(name, title, meaning, (*leading, *fields), read, estimate)


def name_of(person: str) -> Coalesce:
    return Coalesce(f"{person}__name", Value(""))


_OUTCOMES = ", ".join(outcome for outcome in Outcome.values if outcome != Outcome.STRUCK_OUT)

ALERTS = dated_table(
    "alerts",
    _("Alerts"),
    "Each alert, dated by its opening. Those that rested on struck-out observations are left out.",
    Alert.objects.filter(struck_out=False),
    "opened_at",
    {
        Column("distressed_since", Kind.MOMENT, "When the distress was first seen."): "distressed_since",
        Column("room", Kind.TEXT, "Where."): "room__name",
        Column("readable", Kind.COUNT, "Readable slots in the minutes that opened it."): "readable",
        Column("negative", Kind.COUNT, "The negative ones among them."): "negative",
        Column("trial", Kind.FLAG, "It opened in a silent trial, and called nobody."): "trial",
        Column("answered_at", Kind.MOMENT, "When someone said that they were going.", True): "answered_at",
        Column("answered_by", Kind.TEXT, "Who."): name_of("answered_by"),
        Column("closed_at", Kind.MOMENT, "Empty while it is open.", True): "closed_at",
        Column("closed_by", Kind.TEXT, "Who closed it."): name_of("closed_by"),
        Column("outcome", Kind.TEXT, f"What they found: {_OUTCOMES}."): "outcome",
        Column("came_before", Kind.TEXT, "Their words on what came before."): "came_before",
        Column("seen", Kind.TEXT, "Their words on what was seen."): "note",
        Column("helped", Kind.TEXT, "Their words on what helped."): "helped",
        Column("like_pain", Kind.FLAG, "Mien said that it looked like pain."): "like_pain",
    },
)
EPISODES = dated_table(
    "episodes",
    _("Episodes"),
    "Each stretch of lasting distress, at the resident's present sensitivity, whether or not it opened an alert.",
    Episode.objects.all(),
    "starts_at",
    {Column("ends_at", Kind.MOMENT, "Its last negative observation so far."): "ends_at"},
)
NOTES = dated_table(
    "notes",
    _("Notes"),
    "What staff noted on the timeline, dated by when it happened.",
    Note.objects.all(),
    "at",
    {
        Column("kind", Kind.TEXT, f"One of {', '.join(NoteKind.values)}."): "kind",
        Column("text", Kind.TEXT, "Their words."): "text",
        Column("by", Kind.TEXT, "Who wrote it."): "by__name",
        Column("written_at", Kind.MOMENT, "When it was written, or last corrected."): "written_at",
    },
)
FINDINGS = dated_table(
    "findings",
    _("Distress found"),
    "Distress that staff found by themselves, dated by when they found it. Pain notes are in the table of notes.",
    Finding.objects.filter(from_note=False),
    "at",
    {
        Column("sign", Kind.TEXT, f"One of {', '.join(Sign.values)}."): "sign",
        Column("by", Kind.TEXT, "Who found it."): "by__name",
    },
)
SPOT_CHECKS = dated_table(
    "spot_checks",
    _("Spot checks"),
    "Each spot check at which staff saw the resident, dated by when it was asked for.",
    SpotCheck.objects.filter(answer__in=SAW_THEM),
    "asked_at",
    {
        Column("answer", Kind.TEXT, f"One of {', '.join(SAW_THEM)}."): "answer",
        Column("by", Kind.TEXT, "Who looked."): name_of("by"),
    },
)

_OF_A_CHANGE: Mapping[Column, Any] = {
    Column("date", Kind.DAY, "The day on which Mien noticed it."): "noticed_on",
    Column("ended_on", Kind.DAY, "Empty while it lasts.", True): "ended_on",
    Column("usual_share", Kind.SHARE, "The negative share of an average day before it."): "usual_share",
    Column("recent_share", Kind.SHARE, "The moving average: its latest or, once ended, its highest."): "recent_share",
    Column("reviewed_at", Kind.MOMENT, "Empty until a clinician has reviewed it.", True): "reviewed_at",
    Column("reviewed_by", Kind.TEXT, "Who."): name_of("reviewed_by"),
    Column("review", Kind.TEXT, "Their words."): "note",
    Column("corrected_at", Kind.MOMENT, "When they last corrected those.", True): "corrected_at",
}


def _changes(selection: Selection, stay: Stay, since: datetime) -> Chunks:
    theirs = Change.objects.filter(
        resident=stay.resident_id, noticed_on__range=(selection.date_of(since), selection.last)
    )
    yield list(theirs.order_by("noticed_on").values_list(*_OF_A_CHANGE.values()))


def _count_changes(selection: Selection) -> int:
    days = (selection.first, selection.last)
    return Change.objects.filter(resident__in=selection.resident_ids, noticed_on__range=days).count()


SLOW_CHANGES = Table(
    "slow_changes",
    _("Slow changes"),
    "Each slow rise in a resident's negative share, dated by the day on which it was noticed, with its review.",
    tuple(_OF_A_CHANGE),
    _changes,
    _count_changes,
)


def words_on(alert: Mapping[str, Any]) -> dict[str, str]:
    """What staff wrote on closing it, by heading."""
    words = {_("Before"): alert["came_before"], _("Seen"): alert["seen"], _("What helped"): alert["helped"]}
    return {str(heading): text for heading, text in words.items() if text}

from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import BigIntegerField, BooleanField, ExpressionWrapper, Func, OuterRef, Q, Subquery
from django.utils.translation import gettext_lazy as _

from healthcare.exports.selection import Selection
from healthcare.exports.tables.table import Chunks, Column, Kind, Table
from healthcare.residents.models import Resident, Stay
from healthcare.timeline.queries import observations
from healthcare.timeline.ranges import summarise
from recognition.reading import Status

# A span of time and not a count of rows, so that no query plan can make a chunk cost more than a day's 8,640 slots.
_CHUNK = timedelta(days=1)
_IS_PROVISIONAL = ExpressionWrapper(Q(status=Status.READ.value, calibrated=False), BooleanField())


class _UnixTime(Func):
    """Django parses each datetime in Python, which would be half the cost of an export."""

    template = "date_part('epoch', %(expressions)s)::bigint"
    output_field = BigIntegerField()

    def get_db_converters(self, connection: Any) -> list[Any]:
        return []  # The driver gives an int already.

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "CAST(strftime('%%%%s', %(expressions)s) AS INTEGER)"
        return self.as_sql(compiler, connection, template=template, **context)


def _read(selection: Selection, stay: Stay, since: datetime) -> Chunks:
    end = selection.end
    while start := observations(stay.resident_id, since, end).values_list("slot", flat=True).first():
        since = min(start + _CHUNK, end)
        chunk = observations(stay.resident_id, start, since)
        fields = (_UnixTime("slot"), "status", "reason", "expression", "confidence", _IS_PROVISIONAL, "model")
        yield list(chunk.values_list(*fields, "negative", "distress", "eyes"))


def _estimate(selection: Selection) -> int:
    """From the summaries, but only of days whose detail is still kept."""
    oldest = observations(OuterRef("pk"), selection.start, selection.end).values("slot")[:1]  # type: ignore[arg-type]
    kept = Resident.objects.filter(pk__in=selection.spans).annotate(since=Subquery(oldest)).exclude(since=None)
    return sum(_observed(selection, resident, selection.date_of(resident.since)) for resident in kept)


def _observed(selection: Selection, resident: Resident, since: date) -> int:
    first, last = selection.spans[resident.pk]
    if since <= first:
        return selection.total_of(resident).tally.observed
    return summarise(resident.pk, since, max(since, last), now=selection.now).total.tally.observed


OBSERVATIONS = Table(
    "observations",
    _("Observations"),
    "What was seen in each 10 s slot. A slot for which no sensor reported has no row.",
    (
        Column("time", Kind.SLOT, "The start of the slot."),
        Column("status", Kind.TEXT, "read, no_face, several_people, unreadable or error."),
        Column("reason", Kind.TEXT, "Why a face was unreadable."),
        Column("expression", Kind.TEXT, "Only if it was read. It is uncertain if the model could name none."),
        Column("confidence", Kind.SHARE, "The model's probability for that expression.", may_be_empty=True),
        Column("provisional", Kind.FLAG, "Read without a resting face. Summaries and alerts leave its expression out."),
        Column("model", Kind.TEXT, "The version of the model that read the clip."),
        Column("negative", Kind.FLAG, "Whether the face looked distressed, by this resident's threshold."),
        Column("distress", Kind.SHARE, "The probability of distress, if the face was judged.", may_be_empty=True),
        Column("eyes", Kind.TEXT, "open or closed. Empty when in doubt."),
    ),
    _read,
    _estimate,
)

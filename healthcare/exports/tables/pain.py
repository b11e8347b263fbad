"""Pain scores, what staff did, and rechecks. All of it is the staff's word, and none of it Mien's reading."""

from django.db.models import Case, F, IntegerField, Q, Value, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils.translation import gettext_lazy as _

from healthcare.care.models import FOUND, OVERDUE_AFTER, Assessment, CareAction, Help, Recheck, Result
from healthcare.care.scales import PAINAD_ITEMS, ScaleKind
from healthcare.exports.tables.events import dated_table, name_of
from healthcare.exports.tables.table import Column, Kind

_ALERT = Column("alert_id", Kind.COUNT, "The alert that it came from, if any.", True)

ASSESSMENTS = dated_table(
    "assessments",
    _("Pain scores"),
    "Each pain score that staff gave. Compare two only if their scale, scale_name and highest are the same.",
    Assessment.objects.all(),
    "at",
    {
        Column("scale", Kind.TEXT, f"One of {', '.join(ScaleKind.values)}."): "scale",
        Column("scale_name", Kind.TEXT, "The home's name for another scale."): "scale_name",
        Column("score", Kind.COUNT, "The total. A higher one means more pain."): "total",
        Column("highest", Kind.COUNT, "The highest total on that scale."): "highest",
        Column("threshold", Kind.COUNT, "The total from which the home set a recheck at the time."): "threshold",
        **{
            Column(f"painad_{item}", Kind.COUNT, f"PAINAD's item {index + 1}, from 0 to 2.", True): Cast(
                KT(f"items__{index}"), IntegerField()
            )
            for index, item in enumerate(PAINAD_ITEMS)
        },
        Column("by", Kind.TEXT, "Who gave it."): "by__name",
        _ALERT: "alert",
    },
)
ACTIONS = dated_table(
    "actions",
    _("Actions"),
    "Each thing that staff did for a resident. Those that were saved together have the same time and words.",
    CareAction.objects.all(),
    "at",
    {
        Column("kind", Kind.TEXT, f"One of {', '.join(Help.values)}."): "kind",
        Column("text", Kind.TEXT, "Their words."): "text",
        Column("by", Kind.TEXT, "Who did it."): "by__name",
        _ALERT: "alert",
        Column("recheck_id", Kind.COUNT, "The recheck that followed it, if any.", True): "recheck",
    },
)
RECHECKS = dated_table(
    "rechecks",
    _("Rechecks"),
    "Each recheck of a resident who was in pain, dated by when it was set.",
    Recheck.objects.all(),
    "set_at",
    {
        Column("why", Kind.TEXT, f"What set it: {', '.join(Recheck.Why.values)}."): "why",
        Column("due_at", Kind.MOMENT, "When it was due."): "due_at",
        Column("ended_at", Kind.MOMENT, "Empty while it is open.", True): "ended_at",
        Column("result", Kind.TEXT, f"One of {', '.join(Result.values)}. With absent, it was not done."): "result",
        Column(
            "in_time",
            Kind.FLAG,
            f"Done at most {OVERDUE_AFTER.seconds // 60} minutes after it was due. Empty if it was not done.",
            True,
        ): Case(
            When(~Q(result__in=FOUND), then=None),
            When(ended_at__lte=F("due_at") + OVERDUE_AFTER, then=Value(True)),
            default=Value(False),
        ),
        Column("by", Kind.TEXT, "Who did it."): name_of("by"),
        Column("earlier_assessment_id", Kind.COUNT, "The last score before it, if any.", True): "earlier",
        Column("assessment_id", Kind.COUNT, "The score that was given at it, if any.", True): "later",
        _ALERT: "alert",
    },
)

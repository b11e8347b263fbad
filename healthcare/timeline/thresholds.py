"""Each resident's own threshold. It is learnt once for a resting face and a model, so a slow change still shows."""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime, timedelta
from typing import cast

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from healthcare.home.queries import among
from healthcare.residents.models import RestingFace
from healthcare.residents.services import lock
from healthcare.timeline.judgement import LEARNS_FROM, LEARNS_OVER, USUAL_THRESHOLD, evidence_of, threshold_from
from healthcare.timeline.models import Observation, Threshold
from healthcare.timeline.rules import SLOT

LEARNS_WITHIN = timedelta(weeks=1)

Spans = Callable[[int, datetime], Iterable[tuple[datetime, datetime]]]
"""When a resident is known to have been in distress, since a time. That must not be learnt as their calm."""


def judge(observations: Collection[Observation]) -> None:
    """Before they are stored. One query, if any shows a face."""
    judged = [(each, each.distress) for each in observations if each.distress is not None and each.expression]
    if not judged:
        return
    own = in_force({each.resident_id for each, _ in judged}).values_list("pk", "model", "distress")
    thresholds = {(resident_id, model): threshold for resident_id, model, threshold in own}
    for each, distress in judged:
        each.evidence = evidence_of(distress, thresholds.get((each.resident_id, each.model), USUAL_THRESHOLD))
        each.negative = each.evidence >= 0


def in_force(resident_ids: Collection[int]) -> QuerySet[Threshold]:
    return Threshold.objects.filter(pk__in=among(resident_ids), first_slot__gte=F("resting_face__taken_at"))


def learn_those_that_are_due(spans_of_distress: Spans) -> None:
    for resident_id in RestingFace.objects.values_list("resident", flat=True):
        _learn(resident_id, timezone.now(), spans_of_distress)


def forget_if_learnt_between(resident_id: int, start: datetime, end: datetime) -> None:
    Threshold.objects.filter(pk=resident_id, first_slot__lt=end, last_slot__gt=start - SLOT).delete()


@transaction.atomic
def _learn(resident_id: int, now: datetime, spans_of_distress: Spans) -> None:
    lock(resident_id)
    if not (taken_at := RestingFace.objects.filter(pk=resident_id).values_list("taken_at", flat=True).first()):
        return
    lately = Observation.objects.filter(resident=resident_id, slot__range=(max(taken_at, now - LEARNS_WITHIN), now))
    judged = lately.filter(calibrated=True, distress__isnull=False).order_by("slot")
    last = judged.last()
    if last is None or in_force([resident_id]).filter(model=last.model).exists():
        return
    sample = judged.filter(model=last.model)
    for span in spans_of_distress(resident_id, now - LEARNS_WITHIN):
        sample = sample.exclude(slot__range=span)
    first = sample.first()
    if first and last.slot - first.slot >= LEARNS_OVER and sample.count() * SLOT >= LEARNS_FROM:
        threshold = threshold_from(cast("list[float]", list(sample.values_list("distress", flat=True))))
        learnt = {"distress": threshold, "model": last.model, "first_slot": first.slot, "last_slot": last.slot}
        Threshold.objects.update_or_create(resting_face_id=resident_id, defaults=learnt)

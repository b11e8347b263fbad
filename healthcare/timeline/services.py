from collections.abc import Iterable
from datetime import datetime

from django.db import transaction

from healthcare.residents.services import lock
from healthcare.timeline import summaries
from healthcare.timeline.models import Observation
from healthcare.timeline.rules import SLOT, floor, tells_more
from recognition.reading import Reading


@transaction.atomic
def record(resident_id: int, readings: Iterable[tuple[datetime, Reading]], *, sensor_id: int | None = None) -> None:
    """Store readings by capture time, one a slot, and bring their summaries up to date. Safe to repeat.

    The caller has already asked whether these moments may be observed.
    """
    offered = [_observation(resident_id, sensor_id, captured_at, reading) for captured_at, reading in readings]
    if not offered:
        return
    lock(resident_id)
    first, last = min(each.slot for each in offered), max(each.slot for each in offered)
    stored = Observation.objects.filter(resident=resident_id, slot__range=(first, last))
    statuses = dict(stored.values_list("slot", "status"))
    kept: dict[datetime, Observation] = {}
    for each in offered:
        if each.slot not in statuses or tells_more(each.status, than=statuses[each.slot]):
            kept[each.slot], statuses[each.slot] = each, each.status
    if kept:
        Observation.objects.bulk_create(
            kept.values(),
            batch_size=2000,
            update_conflicts=True,
            unique_fields=["resident", "slot"],
            update_fields=["sensor", "status", "reason", "expression", "confidence", "calibrated", "model"],
        )
        summaries.recount(resident_id, first, last)


def _observation(resident_id: int, sensor_id: int | None, captured_at: datetime, reading: Reading) -> Observation:
    return Observation(
        resident_id=resident_id,
        slot=floor(captured_at, SLOT),
        sensor_id=sensor_id,
        status=reading.status,
        reason=reading.reason or "",
        expression=reading.expression or "",
        confidence=reading.probabilities.get(reading.expression or ""),
        calibrated=reading.calibrated,
        model=reading.model,
    )

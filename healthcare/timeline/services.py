from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from itertools import islice

from django.db import transaction

from healthcare.home.queries import the_home
from healthcare.residents.services import lock
from healthcare.timeline import summaries, thresholds
from healthcare.timeline.models import Observation, QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, floor, tells_more
from recognition.reading import Reading, Reason, Status

ROWS_AT_ONCE = 2000
_READING = [field.name for field in Observation._meta.fields if field.name not in ("id", "resident", "slot")]


@transaction.atomic(savepoint=False)
def record(resident_id: int, readings: Iterable[tuple[datetime, Reading]], *, sensor_id: int | None = None) -> None:
    """Store one resident's readings by capture time. The caller has already asked whether they may be observed."""
    lock(resident_id)
    offered = (observation_of(resident_id, sensor_id, captured_at, reading) for captured_at, reading in readings)
    while some := list(islice(offered, ROWS_AT_ONCE)):
        store(some)


def store(offered: Collection[Observation]) -> None:
    """Keep the most telling for each slot, and update the summaries. Safe to repeat. Hold the residents' locks."""
    rivals = Observation.objects.filter(
        resident__in={each.resident_id for each in offered}, slot__in={each.slot for each in offered}
    )
    stored = {(each.resident_id, each.slot): each for each in rivals}
    kept: dict[tuple[int, datetime], Observation] = {}
    for each in offered:
        key = each.resident_id, each.slot
        rival = kept.get(key) or stored.get(key)
        if rival is None or _replaces(each, rival):
            kept[key] = each
    thresholds.judge(kept.values())
    Observation.objects.bulk_create(
        kept.values(),
        update_conflicts=True,
        unique_fields=["resident", "slot"],
        update_fields=_READING,
    )
    summaries.adjust(added=kept.values(), removed=[stored[key] for key in kept if key in stored])


@transaction.atomic
def delete_between(resident_id: int, start: datetime, end: datetime) -> bool:
    """Delete every slot that this span touches, and say whether there was any. The summaries follow.

    A quarter-hour whose detail is no longer kept cannot be split, so it goes whole.
    """
    lock(resident_id)
    quarters = QuarterHour.objects.filter(resident=resident_id, starts_at__gt=start - QUARTER_HOUR, starts_at__lt=end)
    before = summaries.observed_in(quarters)
    Observation.objects.filter(resident=resident_id, slot__gt=start - SLOT, slot__lt=end).delete()
    thresholds.forget_if_learnt_between(resident_id, start, end)
    summaries.replace(resident_id, start, end - timedelta(microseconds=1))
    return summaries.observed_in(quarters) < before


def forget_detail(resident_id: int, *, before: datetime) -> None:
    """Delete old observations and keep their summaries: whole quarter-hours, a day of them to a transaction."""
    old = Observation.objects.filter(resident=resident_id, slot__lt=floor(before, QUARTER_HOUR))
    while oldest := old.order_by("slot").first():
        old.filter(slot__lt=floor(oldest.slot, QUARTER_HOUR) + timedelta(days=1)).delete()


def _replaces(new: Observation, old: Observation) -> bool:
    """When the clock passes through the same minutes again, a sensor's later word is the present."""
    if new.sensor_id == old.sensor_id and the_home().has_passed_before(new.slot):
        return True
    if new.status == old.status:
        return (new.distress or 0) > (old.distress or 0)
    return tells_more(new.status, than=old.status)


def observation_of(resident_id: int, sensor_id: int | None, captured_at: datetime, reading: Reading) -> Observation:
    """A face that the model judged was read, even if it could name no expression. `store` says if it is negative."""
    is_doubtful = reading.reason == Reason.UNCERTAIN and reading.distress is not None
    return Observation(
        resident_id=resident_id,
        slot=floor(captured_at, SLOT),
        sensor_id=sensor_id,
        status=Status.READ if is_doubtful else reading.status,
        reason="" if is_doubtful else reading.reason or "",
        expression=Reason.UNCERTAIN.value if is_doubtful else reading.expression or "",
        confidence=reading.probabilities.get(reading.expression or ""),
        distress=reading.distress,
        eyes=reading.eyes or "",
        calibrated=reading.calibrated,
        model=reading.model,
    )

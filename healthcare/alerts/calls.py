"""Which targets are sent what about an alert."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from healthcare.alerts import duty
from healthcare.alerts.escalation import people_at
from healthcare.alerts.models import Alert
from healthcare.delivery import outbox
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Delivery, Target
from healthcare.home.models import Unit


class Reach(NamedTuple):
    any_phone: bool
    called_late: list[Unit]
    """Those whose alerts reach a phone only once every unit is called."""


def is_called(target: Target, level: Level, unit_id: int, people: Collection[int]) -> bool:
    """These people's own phones are, and the shared targets that this level has reached."""
    if target.user_id:
        return target.user_id in people
    return Level.CAREGIVERS <= target.level <= level and (
        level == Level.EVERY_UNIT or target.unit_id in (unit_id, None)
    )


def reach(units: Collection[Unit], now: datetime) -> Reach:
    """Whether an alert in these units would now get through to a phone that is known to work."""
    working, on_duty = list(Target.objects.proven().filter(failing_since=None)), duty.posts(now)

    def gets_through(unit: Unit, level: Level) -> bool:
        people = people_at(level, unit.pk, on_duty)
        return any(is_called(target, level, unit.pk, people) for target in working)

    reached = [unit for unit in units if gets_through(unit, Level.EVERY_UNIT)]
    late = [unit for unit in reached if not (gets_through(unit, Level.CAREGIVERS) or gets_through(unit, Level.SENIOR))]
    return Reach(bool(reached), late)


def call(alert: Alert, level: Level, people: Collection[int]) -> None:
    targets = [target for target in Target.objects.all() if is_called(target, level, alert.room.unit_id, people)]
    alert.deliveries.waiting().filter(target__in=targets).update(due_at=None)
    outbox.write(targets, Delivery.Kind.CALL, alert=alert, level=level)


def stand_down(alert: Alert, kind: Delivery.Kind) -> None:
    """Drop what has not gone yet. A nurse-call system rings until it is told, and a push shows until it is replaced."""
    alert.deliveries.waiting().update(due_at=None)
    outbox.write(Target.objects.to_stand_down(alert.pk), kind, alert=alert)

"""A backup knows nothing of what happened since. Until someone has looked, a restored home does nothing by itself."""

from collections.abc import Iterable

from django.db import transaction

from healthcare.accounts.models import User
from healthcare.alerts import services as alerts
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care import rechecks
from healthcare.delivery import targets
from healthcare.delivery.models import Target
from healthcare.faults import services as faults
from healthcare.home.models import Home
from healthcare.residents.services import hold_consents
from healthcare.sensors.models import Screen, Sensor
from healthcare.sensors.services import retire_sensor
from healthcare.workflows.phones import deactivate


def distrust_the_past() -> int:
    """Stop whatever may have been ended since the backup. Gives the number of consents to review."""
    Home.objects.update(awaits_review=True)
    alerts.after_restore()
    rechecks.after_restore()
    faults.after_restore()
    Screen.objects.update(token_hash="", code_hash="")
    return hold_consents()


@transaction.atomic
def finish_review(
    *, by: User, phones: Iterable[Target] = (), sensors: Iterable[Sensor] = (), staff: Iterable[User] = ()
) -> None:
    """These have gone since the backup. All others work again. Each consent still waits for its own review."""
    if not Home.objects.filter(awaits_review=True).update(awaits_review=False):
        return
    for phone in phones:
        targets.remove(phone, by=by)
    for sensor in sensors:
        retire_sensor(sensor, by=by)
    for person in staff:
        deactivate(person, by=by)
    audit.record(by, Action.REVIEWED_RESTORE)

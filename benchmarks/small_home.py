"""A home's worth of rows. Each function is for a shell."""

from datetime import timedelta
from random import Random

from django.db import connection, transaction
from django.utils import timezone

from harness.database import seed
from healthcare.residents.models import Resident
from healthcare.residents.resting import resting_face_of, store_resting_face
from healthcare.timeline.invented import invented_reading
from healthcare.timeline.models import Day, Observation, QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, Tally, floor
from healthcare.timeline.services import record
from healthcare.timeline.summaries import add_quarter_hours
from recognition.reading import EXPRESSIONS

SUMMARISED, IN_DETAIL = timedelta(days=30), timedelta(hours=8)


@transaction.atomic
def fill(residents: int, summarised: timedelta = SUMMARISED, in_detail: timedelta = IN_DETAIL) -> str:
    """One resident's history is made as Mien would, and copied for the others. Gives a sensor's token."""
    seed.open_home()
    first = seed.move_in("Resident 0", face="chair", days_ago=summarised.days + 1)
    _live(first.id, summarised, in_detail)
    face = resting_face_of(first.id)
    assert face
    for number in range(1, residents):
        other = seed.move_in(f"Resident {number}", days_ago=summarised.days + 1)
        store_resting_face(Resident.objects.get(pk=other.id), face, taken_at=timezone.now())
        for model in (Observation, QuarterHour, Day):
            _copy(model, first.id, other.id)
    return first.token


def observations() -> int:
    return Observation.objects.count()


def _live(resident_id: int, summarised: timedelta, in_detail: timedelta) -> None:
    random, end = Random(0), floor(timezone.now() - timedelta(hours=1), QUARTER_HOUR)
    readings = []
    for slot in range(in_detail // SLOT):
        reading = invented_reading(random.choice(EXPRESSIONS), random.uniform(0.75, 1), model="network")
        readings.append((end - in_detail + slot * SLOT, reading))
    record(resident_id, readings)
    tallies: list[Tally] = [each.tally for each in QuarterHour.objects.all()]
    earlier = (end - in_detail - (count + 1) * QUARTER_HOUR for count in range(summarised // QUARTER_HOUR))
    add_quarter_hours(resident_id, {start: random.choice(tallies) for start in earlier})


def _copy(model: type[Observation | QuarterHour | Day], from_id: int, to_id: int) -> None:
    table = model._meta.db_table
    columns = ", ".join(str(each.column) for each in model._meta.fields if each.name not in ("id", "resident"))
    with connection.cursor() as cursor:
        copy = f"INSERT INTO {table} (resident_id, {columns}) SELECT %s, {columns} FROM {table} WHERE resident_id = %s"
        cursor.execute(copy, [to_id, from_id])

"""Filling a large home quickly. Each public function is for `Installation.call`."""

from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta
from typing import Any, NamedTuple, TypeVar

from django.db import connection, transaction
from django.db.models import Model, OuterRef, Subquery
from django.utils import timezone

from harness.database.seed import PASSWORD
from healthcare.accounts import tokens
from healthcare.accounts.models import Role, User
from healthcare.accounts.services import add_user
from healthcare.delivery.channels import new_signing_key
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Channel, Target
from healthcare.home.models import Place, Room, Unit
from healthcare.home.services import add_unit, create_home
from healthcare.residents.models import Consent, Occupancy, QuietHours, Resident, RestingFace, Stay
from healthcare.sensors.models import Placement, Sensor
from healthcare.timeline.invented import invented_reading
from healthcare.timeline.models import Day, Observation, QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR, SLOT
from healthcare.timeline.services import delete_between, record
from recognition.reading import Reading

AnyModel = TypeVar("AnyModel", bound=Model)

CALM_HISTORY = [
    *(timedelta(days=n) for n in range(1, 29)),
    *(n * QUARTER_HOUR for n in range(2, 48)),
    *(n * SLOT for n in range(1, 120)),
]
"""How long ago: enough to give each day of four weeks, and each quarter-hour of twelve hours, its summary."""
HISTORY = "history"
"""The model of what is written here."""
DISTRESS_LASTS = timedelta(minutes=10)


class Admission(NamedTuple):
    resident_id: int
    room: str
    token: str


def open_home(units: int, webhook: str) -> list[str]:
    """Returns the user name of each unit's caregiver."""
    create_home("Test House", "UTC", simulated=True)
    names = [f"caregiver-{number}" for number in range(1, units + 1)]
    for number, name in enumerate(names, start=1):
        add_user(name, name=name, password=PASSWORD, role=Role.CAREGIVER, units=[add_unit(f"Unit {number}")])
    nurse_call = {"channel": Channel.WEBHOOK, "address": webhook, "signing_key": new_signing_key()}
    Target.objects.create(
        name="Nurse call", level=Level.CAREGIVERS, faults=True, answered_at=timezone.now(), **nurse_call
    )
    return names


@transaction.atomic
def admit(resting_faces: Sequence[bytes]) -> list[Admission]:
    """Each has a room, a sensor, a consent, quiet hours that have just ended, and a calm history."""
    now, units, first = timezone.now(), list(Unit.objects.all()), Room.objects.count() + 1
    numbers, since = range(first, first + len(resting_faces)), now - timedelta(days=30)
    secrets = [tokens.new_token() for _ in numbers]

    def create(table: type[AnyModel], each: dict[str, Sequence[Any]], **alike: Any) -> list[AnyModel]:
        rows = [table(**dict(zip(each, values, strict=True)), **alike) for values in zip(*each.values(), strict=True)]
        return table._default_manager.bulk_create(rows)

    rooms = create(Room, {"unit": [units[n % len(units)] for n in numbers], "name": [str(n) for n in numbers]})
    places = create(Place, {"room": rooms}, kind=Place.Kind.CHAIR)
    hashes = [tokens.hash_of(secret) for secret in secrets]
    sensors = create(Sensor, {"name": [str(room) for room in rooms], "token_hash": hashes}, last_contact_at=now)
    create(Placement, {"sensor": sensors, "place": places}, starts_at=since)
    residents = create(Resident, {"name": [f"Resident {n}" for n in numbers]})
    stays = create(Stay, {"resident": residents, "room": rooms}, starts_at=since)
    create(Occupancy, {"stay": stays, "place": places}, starts_at=since)
    review = {"review_on": now.date() + timedelta(days=90), "recorded_by": User.objects.first()}
    create(Consent, {"resident": residents}, starts_at=since, **review)
    hours = {"from_time": time((now.hour - 3) % 24), "to_time": time((now.hour - 2) % 24)}
    create(QuietHours, {"resident": residents}, starts_at=since, weekdays=list(range(7)), **hours)
    create(RestingFace, {"resident": residents, "data": resting_faces}, taken_at=since)

    record(residents[0].pk, [(now - ago, _reading("neutral")) for ago in CALM_HISTORY])
    for table in (Observation, QuarterHour, Day):
        _copy_to_later_residents(table, residents[0].pk)
    own = Sensor.objects.filter(placements__place__occupancies__stay__resident=OuterRef("resident"))
    Observation.objects.filter(resident__gte=residents[0].pk).update(sensor=Subquery(own.values("pk")))
    return [Admission(each.pk, room.name, token) for each, room, token in zip(residents, rooms, secrets, strict=True)]


@transaction.atomic
def record_distress(until: dict[int, float]) -> None:
    """Give each resident ten minutes of distress, up to that Unix time. The rule first hears of it with a clip."""
    for resident_id, unix_time in until.items():
        end = datetime.fromtimestamp(unix_time, UTC)
        delete_between(resident_id, end - DISTRESS_LASTS - SLOT, end)
        record(resident_id, [(end - n * SLOT, _reading("sad")) for n in range(1, DISTRESS_LASTS // SLOT + 1)])


def analyse() -> None:
    """The planner's statistics, which an installation that filled up slowly would have."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")


def _reading(expression: str) -> Reading:
    return invented_reading(expression, model=HISTORY)


def _copy_to_later_residents(table: type[Model], resident_id: int) -> None:
    names = [field.column for field in table._meta.concrete_fields if field.name not in ("id", "resident")]
    columns, name = ", ".join(f'"{each}"' for each in names), table._meta.db_table
    later = f"(SELECT id AS later_id FROM {Resident._meta.db_table} WHERE id > %s) AS later"
    copies = f"SELECT later_id, {columns} FROM {name}, {later} WHERE resident_id = %s"
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {name} (resident_id, {columns}) {copies}", [resident_id, resident_id])

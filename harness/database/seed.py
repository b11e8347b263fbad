"""A small home, set up as its administrator would."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from healthcare.accounts.models import Role, User
from healthcare.accounts.services import add_user
from healthcare.home.models import Room, Unit
from healthcare.home.services import add_place, add_room, add_unit, create_home
from healthcare.operations.demo.rooms import resting_face
from healthcare.residents.models import Resident
from healthcare.residents.resting import store_resting_face
from healthcare.residents.services import record_consent
from healthcare.sensors import certificate
from healthcare.sensors.models import Sensor
from healthcare.sensors.services import offer_pairing, register_sensor
from healthcare.workflows.services import admit

PASSWORD = "throw-away home"


@dataclass(frozen=True)
class Admitted:
    id: int
    token: str


def open_home() -> None:
    """One unit, and a user named after each role."""
    create_home("Test House", "Europe/London", simulated=True)
    unit = add_unit("Ground floor")
    for role in Role:
        add_user(role.value, name=role.value.title(), password=PASSWORD, role=role, units=[unit])


def move_in(name: str, *, consents: bool = True, face: str | bytes | None = None, days_ago: int = 1) -> Admitted:
    """A resident with a room and a sensor of their own. `face` is a resting face, or names a sample person."""
    since = timezone.now() - timedelta(days=days_ago)
    place = add_place(add_room(Unit.objects.get(), str(Room.objects.count() + 1)), "chair")
    resident, administrator = Resident(name=name), User.objects.get(username=Role.ADMINISTRATOR)
    admit(resident, [place], by=administrator, since=since)
    if consents:
        record_consent(resident, by=administrator, since=since, review_on=since.date() + timedelta(days=90))
    if face:
        store_resting_face(resident, resting_face(face) if isinstance(face, str) else face, taken_at=since)
    return Admitted(resident.pk, register_sensor(str(place), place, since=since)[1])


def pairing_code() -> str:
    """For the only sensor, as its page gives one."""
    return certificate.pairing_code(offer_pairing(Sensor.objects.get()))

"""Paperwork and counting inside an installation. Each function is for `Installation.call`."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from healthcare.accounts.models import Role, User
from healthcare.accounts.services import add_user
from healthcare.alerts.models import Alert
from healthcare.home.models import Room, Unit
from healthcare.home.services import add_place, add_room, add_unit, create_home
from healthcare.ingest.models import Upload
from healthcare.residents.resting import store_resting_face
from healthcare.residents.services import admit, record_consent
from healthcare.sensors.services import register_sensor
from healthcare.site.demo.rooms import resting_face
from healthcare.timeline.models import Observation
from recognition.reading import Status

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


def move_in(name: str, *, consents: bool = True, face: str | None = None) -> Admitted:
    """A resident since yesterday, with a room and a sensor of their own. `face` names a person in the samples."""
    since = timezone.now() - timedelta(days=1)
    place = add_place(add_room(Unit.objects.get(), str(Room.objects.count() + 1)), "chair")
    resident = admit(name, [place], since=since)
    if consents:
        administrator = User.objects.get(username=Role.ADMINISTRATOR)
        record_consent(resident, by=administrator, since=since, review_on=since.date() + timedelta(days=90))
    if face:
        store_resting_face(resident, resting_face(face), taken_at=since)
    return Admitted(resident.pk, register_sensor(str(place), place, since=since)[1])


def nothing_waits() -> bool:
    return not Upload.objects.waiting().exists()


def clips_stored(residents: list[int]) -> int:
    """Observations that a model made of a clip. The reports of gaps, and clips given up on, name no model."""
    return Observation.objects.filter(resident__in=residents).exclude(model="").exclude(status=Status.ERROR).count()


def clips_read(residents: list[int]) -> int:
    return Observation.objects.filter(resident__in=residents, status=Status.READ).count()


def alerted() -> list[int]:
    return list(Alert.objects.values_list("resident", flat=True))


def upload_to_observation_s(residents: list[int]) -> list[float]:
    times = Upload.objects.filter(resident__in=residents).values_list("received_at", "finished_at")
    return [(finished_at - received_at).total_seconds() for received_at, finished_at in times if finished_at]

"""What importing a table would do, row by row. Making a plan changes nothing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.home.models import Place, Unit
from healthcare.home.queries import the_home
from healthcare.residents.models import Stay
from healthcare.residents.queries import latest_stays
from healthcare.timeline.rules import day_bounds
from healthcare.workflows.importing.building import Building, room_key
from healthcare.workflows.importing.identity import People, Person, name_key
from healthcare.workflows.importing.records import ResidentRecord, understand
from healthcare.workflows.importing.table import SheetRow


@dataclass(frozen=True)
class Admission:
    entry: ResidentRecord
    berth: list[Place]
    since: datetime


@dataclass(frozen=True)
class Plan:
    entries: list[ResidentRecord]
    new: list[Admission]
    building: Building

    @property
    def faulty(self) -> list[ResidentRecord]:
        return [entry for entry in self.entries if entry.faults]

    @property
    def already_here(self) -> list[ResidentRecord]:
        return [entry for entry in self.entries if entry.already_here]


def make_plan(rows: Sequence[SheetRow], *, order: str, only: Collection[Unit] | None) -> Plan:
    """`only` limits it to these units."""
    now, zone = timezone.now(), the_home().zone
    entries = [understand(row, order=order, today=now.astimezone(zone).date()) for row in rows]
    _recognise([entry for entry in entries if not entry.faults], only)
    arriving = [entry for entry in entries if not entry.faults and not entry.already_here]
    building, new = Building(arriving, only=only), []
    for entry in arriving:
        since = day_bounds(entry.admitted, zone)[0] if entry.admitted else now
        try:
            berth = building.give_berth(entry, since)
        except ValidationError as error:
            entry.faults += error.messages
        else:
            entry.unit, entry.room, entry.bed = berth[0].room.unit.name, berth[0].room.name, berth[0].name
            new.append(Admission(entry, berth, since))
    return Plan(entries, new, building)


def _recognise(entries: Sequence[ResidentRecord], only: Collection[Unit] | None) -> None:
    residents, earlier_rows = People(), People()
    for stay in latest_stays().select_related("resident", "room__unit"):
        residents.add(Person(stay.resident.name, stay.resident.born_on, stay.resident.reference, stay))
    for entry in entries:
        person = Person(entry.name, entry.born, entry.reference, entry.number)
        if twin := earlier_rows.find(person):
            message = _("Row %(row)s looks like the same person. If not, give each their own reference.")
            entry.faults.append(message % {"row": twin.source})
        elif (known := residents.find(person)) and isinstance(known.source, Stay):
            if name_key(known.name) == name_key(entry.name):
                entry.already_here = _whereabouts(entry, known.source, only)
            else:
                entry.faults.append(_("Mien has this reference under another name. Correct one of the two."))
        earlier_rows.add(person)


def _whereabouts(entry: ResidentRecord, stay: Stay, only: Collection[Unit] | None) -> str:
    if only is not None and stay.room.unit not in only:
        return _("Already in Mien, in another unit.")
    if stay.ends_at:
        return _("Discharged earlier. To admit them again, use their page.")
    if room_key(entry.unit, entry.room) != room_key(stay.room.unit.name, stay.room.name):
        return _("Already in %(room)s, %(unit)s. An import moves nobody.") % {"room": stay.room, "unit": stay.room.unit}
    return _("Already in Mien.")

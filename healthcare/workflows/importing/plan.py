"""What importing a table would do, row by row. Making a plan changes nothing."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.home.models import Place, Unit
from healthcare.home.queries import the_home
from healthcare.residents.consent import agreed_in
from healthcare.residents.models import Stay
from healthcare.residents.queries import latest_stays, with_beds
from healthcare.timeline.rules import day_bounds
from healthcare.workflows.importing import columns
from healthcare.workflows.importing.building import Building, WhichBedError, bed_key, room_key
from healthcare.workflows.importing.identity import People, Person
from healthcare.workflows.importing.records import ResidentRecord, understand
from healthcare.workflows.importing.table import Table


@dataclass(frozen=True)
class Answers:
    """What only the user can say. Without an answer that it needs, a row has a fault."""

    meanings: Sequence[columns.Meaning]
    """One for each column."""
    order: str = ""
    deal_beds: bool = False
    stop_room_mates: bool = False


@dataclass(frozen=True)
class Admission:
    entry: ResidentRecord
    berth: list[Place]
    since: datetime


@dataclass
class Plan:
    entries: list[ResidentRecord]
    building: Building
    column_faults: list[str]
    """With any of these, no row is read."""
    new: list[Admission] = field(default_factory=list)
    needs_beds: bool = False
    """Some row leaves open which bed of a shared room is meant."""
    stopped: list[Stay] = field(default_factory=list)
    """Those who are monitored now, and would not be until a new room-mate has agreed."""

    @property
    def faulty(self) -> list[ResidentRecord]:
        return [entry for entry in self.entries if entry.faults]

    @property
    def is_sound(self) -> bool:
        return not (self.column_faults or self.faulty)

    @property
    def already_here(self) -> list[ResidentRecord]:
        return [entry for entry in self.entries if entry.already_here]

    @property
    def left_out(self) -> list[ResidentRecord]:
        return [entry for entry in self.entries if entry.left_out]


def make_plan(table: Table, answers: Answers, *, only: Collection[Unit] | None) -> Plan:
    """`only` limits it to these units."""
    now, zone = timezone.now(), the_home().zone
    faults, today = columns.faults_of(table.headings, answers.meanings), now.astimezone(zone).date()
    entries = [] if faults else understand(table, answers.meanings, order=answers.order, today=today)
    _recognise([entry for entry in entries if not entry.faults], only)
    arriving = [entry for entry in entries if not (entry.faults or entry.already_here or entry.left_out)]
    plan = Plan(entries, Building(arriving, only=only, deal_beds=answers.deal_beds), faults)
    for entry in arriving:
        since = day_bounds(entry.admitted, zone)[0] if entry.admitted else now
        try:
            plan.new.append(Admission(entry, plan.building.give_berth(entry, since), since))
        except ValidationError as error:
            entry.faults += error.messages
            plan.needs_beds |= isinstance(error, WhichBedError)
    for each in plan.new:
        bed = each.berth[0]
        each.entry.unit, each.entry.room, each.entry.bed = bed.room.unit.name, bed.room.name, bed.name
    _find_those_stopped(plan, now, is_allowed=answers.stop_room_mates)
    return plan


def _recognise(entries: Sequence[ResidentRecord], only: Collection[Unit] | None) -> None:
    residents, earlier_rows = People(), People()
    for stay in with_beds(latest_stays()).select_related("resident", "room__unit"):
        residents.add(Person(stay.resident.name, stay.resident.born_on, stay.resident.reference, stay))
    for entry in entries:
        person = Person(entry.name, entry.born, entry.reference, entry.number)
        known = residents.find(person)
        if entry.left_out:
            if entry.has_left and known and _is_staying(known, only):
                entry.left_out = _("Has left or died, but Mien has someone of this name. An import discharges nobody.")
            continue
        if twin := earlier_rows.find(person):
            message = _("Row %(row)s looks like the same person. If not, give each their own reference.")
            entry.faults.append(message % {"row": twin.source})
        elif known and isinstance(known.source, Stay):
            if person.is_surely(known):
                entry.already_here = _whereabouts(entry, known.source, only)
            else:
                entry.faults.append(_why_unsure(person, known.source, only))
        earlier_rows.add(person)


def _is_staying(person: Person, only: Collection[Unit] | None) -> bool:
    stay = person.source
    return isinstance(stay, Stay) and stay.ends_at is None and (only is None or stay.room.unit in only)


def _why_unsure(person: Person, stay: Stay, only: Collection[Unit] | None) -> str:
    if person.reference and stay.resident.reference:
        return _("Mien has this reference under another name. Correct one of the two.")
    if only is not None and stay.room.unit not in only:
        return _("Another unit has someone with nearly this name. Ask an administrator of every unit.")
    message = _("Is this %(name)s, whom Mien has? If so, spell the name alike. If not, give each their own reference.")
    return message % {"name": stay.resident.name}


def _whereabouts(entry: ResidentRecord, stay: Stay, only: Collection[Unit] | None) -> str:
    if only is not None and stay.room.unit not in only:
        return _("Already in Mien, in another unit.")
    if stay.ends_at:
        return _("Discharged earlier. To admit them again, use their page.")
    is_another_bed = entry.bed and stay.bed and bed_key(entry.bed) != bed_key(stay.bed)
    if is_another_bed or room_key(entry.unit, entry.room) != room_key(stay.room.unit.name, stay.room.name):
        message = _("Already in %(room)s, %(unit)s. An import moves nobody.")
        return message % {"room": stay.where, "unit": stay.room.unit}
    return _("Already in Mien.")


def _find_those_stopped(plan: Plan, now: datetime, *, is_allowed: bool) -> None:
    """No consent is imported, and a shared room needs everyone's."""
    arrivals = defaultdict(list)
    for each in plan.new:
        if room_id := each.berth[0].room.pk:
            arrivals[room_id].append(each.entry)
    stays = Stay.objects.current().filter(resident__in=agreed_in(arrivals.keys(), now))
    plan.stopped = list(with_beds(stays).select_related("resident", "room__unit"))
    message = _("This stops the monitoring of %(name)s, until the new room-mate's consent is recorded.")
    for stay in [] if is_allowed else plan.stopped:
        for entry in arrivals[stay.room_id]:
            entry.faults.append(message % {"name": stay.resident.name})

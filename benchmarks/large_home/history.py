"""Three residents live their year through Mien's own services. SQL then copies it to everyone else."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import cycle
from typing import NamedTuple

from django.db import connection, models, transaction
from django.utils import timezone

from healthcare.accounts.models import User
from healthcare.alerts import episodes
from healthcare.alerts.models import Episode
from healthcare.audit.models import Action, Entry
from healthcare.home.queries import the_home
from healthcare.operations.demo.cast import Character
from healthcare.operations.demo.history import EVERYDAY_NOTES, Life
from healthcare.residents.models import Exclusion
from healthcare.residents.rules import PAUSE_LASTS, Refusal
from healthcare.sensors.models import Sensor
from healthcare.timeline.models import Day, Note, NoteKind, Observation, QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, floor, quarter_hours_between
from healthcare.timeline.services import record
from healthcare.timeline.summaries import add_quarter_hours


class Lengths(NamedTuple):
    summarised_days: int
    in_detail: timedelta


DAYS = 365
A_YEAR = Lengths(DAYS, timedelta(days=7))
VIEWS_A_DAY = 6
_CALM = Character("Calm", "", "", "chair", days_here=DAYS + 1)
ORIGINALS = (
    _CALM,
    replace(_CALM, name="Restless", face="bed", restless_evenings=True),
    replace(_CALM, name="Declining", face="bed", declining=True),
)
"""Residents 1, 2 and 3. Resident n has sensor n, and the history of resident n - 3."""

_BY_TIME: dict[type[models.Model], str] = {
    Observation: "slot",
    QuarterHour: "starts_at",
    Day: "date",
    Entry: "at",
    Note: "at",
    Exclusion: "starts_at",
    Episode: "starts_at",
}


def life_of(resident_id: int, now: datetime) -> Life:
    return Life(ORIGINALS[(resident_id - 1) % len(ORIGINALS)], the_home().zone, now)


def fill(residents: int, lengths: Lengths, staff: list[User], now: datetime) -> None:
    for resident_id in range(1, len(ORIGINALS) + 1):
        _live(resident_id, lengths, staff, now)
    with ThreadPoolExecutor(2 if connection.vendor == "postgresql" else 1) as copying:
        list(copying.map(lambda table: _copy(table, residents), _BY_TIME))


def live_on(residents: int) -> None:
    """Report for everyone up to now, as their sensors would have."""
    now = timezone.now()
    for resident_id in range(1, residents + 1):
        since = Observation.objects.filter(resident=resident_id).latest("slot").slot
        if since < floor(now, SLOT):
            life = life_of(resident_id, now)
            readings = (pair for start in quarter_hours_between(since, now) for pair in life.readings(start))
            record(resident_id, [pair for pair in readings if since < pair[0] <= now], sensor_id=resident_id)
    Sensor.objects.update(last_contact_at=timezone.now())


@transaction.atomic
def _live(resident_id: int, lengths: Lengths, staff: list[User], now: datetime) -> None:
    life, people = life_of(resident_id, now), cycle(staff)
    days = range(lengths.summarised_days, 0, -1)
    washes = [life.at(days_ago, 7) for days_ago in days]
    Exclusion.objects.bulk_create(
        Exclusion(resident_id=resident_id, why=Refusal.PAUSED, starts_at=at, ends_at=at + PAUSE_LASTS) for at in washes
    )
    paused = {start for at in washes for start in quarter_hours_between(at, at + PAUSE_LASTS)}
    detail_from = floor(now - lengths.in_detail, QUARTER_HOUR)
    watched = [start for start in quarter_hours_between(now - timedelta(days=len(days)), now) if start not in paused]
    add_quarter_hours(resident_id, {start: life.tally(start) for start in watched if start < detail_from})
    readings = (pair for start in watched if start >= detail_from for pair in life.readings(start))
    record(resident_id, [pair for pair in readings if pair[0] <= now], sensor_id=resident_id)
    episodes.recount(resident_id, detail_from, now)

    everyday = cycle(EVERYDAY_NOTES)
    notes = [(days_ago, *next(everyday)) for days_ago in days for _ in range(2)]
    notes += [(days_ago, NoteKind.MEDICATION, 9, "The evening dose was changed") for days_ago in days[::30]]
    Note.objects.bulk_create(
        Note(
            resident_id=resident_id, at=(at := life.at(ago, hour)), written_at=at, kind=kind, text=text, by=next(people)
        )
        for ago, kind, hour, text in notes
    )
    actions = cycle([Action.VIEWED_CARE, Action.VIEWED_CARE, Action.CHANGED_CARE, Action.VIEWED_STAY])
    Entry.objects.bulk_create(
        Entry(resident_id=resident_id, at=life.at(days_ago, 8 + 2 * view), user=next(people), action=next(actions))
        for days_ago in days
        for view in range(VIEWS_A_DAY)
    )


def _copy(table: type[models.Model], residents: int) -> None:
    """In order of time, as a home writes them: one resident's rows end up scattered among everyone else's."""
    name, originals = table._meta.db_table, len(ORIGINALS)
    columns = [f'"{field.column}"' for field in table._meta.concrete_fields if not field.primary_key]
    values = ["copies.id" if each in ('"resident_id"', '"sensor_id"') else f"original.{each}" for each in columns]
    steps = [
        f'CREATE TEMPORARY TABLE original AS SELECT * FROM {name} ORDER BY "{_BY_TIME[table]}"',
        f"CREATE TEMPORARY TABLE copies AS SELECT id, (id - 1) % {originals} + 1 AS original_id FROM residents_resident"
        f" WHERE id > {originals} AND id <= {residents}",
        "ANALYZE original",
        "ANALYZE copies",
        f"INSERT INTO {name} ({', '.join(columns)}) SELECT {', '.join(values)}"
        " FROM original CROSS JOIN copies WHERE copies.original_id = original.resident_id",
    ]
    if connection.vendor == "postgresql":  # Without the log and the checks of foreign keys, which no read notices.
        unlogged = [] if table._meta.related_objects else [f"ALTER TABLE {name} SET UNLOGGED"]
        steps = ["SET session_replication_role = replica", *unlogged, *steps, f"VACUUM {name}"]
    with connection.cursor() as cursor:
        for step in steps:
            cursor.execute(step)
    connection.close()

"""Builds the simulated home in an empty database."""

from datetime import datetime, timedelta
from itertools import cycle
from random import Random
from zoneinfo import available_timezones

import tzlocal
from django.db import transaction
from django.utils import timezone

from healthcare.accounts.models import Role, User
from healthcare.accounts.services import add_user
from healthcare.alerts import changes, episodes
from healthcare.alerts.models import Episode, Outcome
from healthcare.alerts.rules import RULE, RULES
from healthcare.home.models import Unit
from healthcare.home.services import add_place, add_room, add_unit, create_home, set_retention
from healthcare.operations.demo import cast, history, pain, pilot, rooms, shift
from healthcare.operations.demo.past_alerts import file_closed_alert
from healthcare.residents.models import Resident
from healthcare.residents.resting import store_resting_face
from healthcare.residents.rules import Refusal
from healthcare.residents.services import record_consent
from healthcare.sensors.models import Sensor
from healthcare.sensors.services import register_sensor
from healthcare.timeline.models import Note
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, floor, quarter_hours_between
from healthcare.timeline.services import record
from healthcare.timeline.summaries import add_quarter_hours
from healthcare.workflows.services import admit

IN_DETAIL = timedelta(hours=2)
"""Before that there are only summaries, which keeps the start to seconds."""
SILENT_FOR = timedelta(minutes=40)


@transaction.atomic
def build_home() -> dict[cast.Character, str]:
    """Returns each room's token. It fails, and changes nothing, in a database that has a home already."""
    home = create_home(cast.HOME, _time_zone(), simulated=True)
    set_retention(home, detail_days=90, discharged_days=None)
    units = {name: add_unit(name) for name in sorted({character.unit for character in cast.RESIDENTS})}
    staff = {
        role: add_user(role, name=name, password=cast.PASSWORD, role=Role(role)) for role, name in cast.STAFF.items()
    }
    tokens, misses = {}, {}
    for character in cast.RESIDENTS:
        since = floor(timezone.now() - timedelta(days=character.days_here), QUARTER_HOUR)
        resident, sensor, tokens[character] = _move_in(character, units[character.unit], staff["administrator"], since)
        life = history.Life(character, home.zone, timezone.now())
        misses[resident] = pilot.add_episodes(character, life)
        _live(character, resident, sensor, life, since)
        _file_past_alerts(resident, life, staff["caregiver"])
        _file_events(character, resident, life, staff["caregiver"])
        changes.recount(resident.pk)
    shift.work_the_last_shift(staff["caregiver"])
    pain.follow_up_the_alerts(staff["caregiver"])
    pilot.run_so_far(misses, staff["caregiver"], timezone.now(), home.zone)
    return tokens


def _move_in(character: cast.Character, unit: Unit, by: User, since: datetime) -> tuple[Resident, Sensor, str]:
    place = add_place(add_room(unit, character.room), character.place)
    places = [place] if character.place == "bed" else [place, add_place(place.room, "bed")]
    resident = Resident(name=character.name, conditions=character.conditions)
    admit(resident, places, by=by, since=since)
    review_on = timezone.localdate() + timedelta(days=character.review_in_days)
    name, authority = character.proxy
    record_consent(resident, by=by, since=since, review_on=review_on, proxy_name=name, proxy_authority=authority)
    store_resting_face(resident, rooms.resting_face(character.face), taken_at=since)
    return resident, *register_sensor(f"Sensor {character.room:0>3}", place, since=since)


def _live(character: cast.Character, resident: Resident, sensor: Sensor, life: history.Life, since: datetime) -> None:
    now = floor(timezone.now(), SLOT)
    detail_from = floor(now - IN_DETAIL, QUARTER_HOUR)
    left, came_back = life.away() or (since, since)
    at_home = (start for start in quarter_hours_between(since, detail_from) if not left <= start < came_back)
    add_quarter_hours(resident.pk, {start: life.tally(start) for start in at_home})

    last_contact_at = now if character.shows else now - SILENT_FOR
    routine_until = now - RULE.looks_back if character is cast.DISTRESSED else last_contact_at
    routine = (pair for start in quarter_hours_between(detail_from, now) for pair in life.readings(start))
    readings = [(at, reading) for at, reading in routine if at < routine_until]
    if character is cast.DISTRESSED:
        readings += history.nearly_an_alert(now)
    record(resident.pk, readings, sensor_id=sensor.pk)
    episodes.recount(resident.pk, detail_from, now)
    Sensor.objects.filter(pk=sensor.pk).update(last_contact_at=last_contact_at)


def _file_events(character: cast.Character, resident: Resident, life: history.Life, caregiver: User) -> None:
    Note.objects.bulk_create(
        Note(resident=resident, at=at, kind=kind, text=text, by=caregiver, written_at=at)
        for at, kind, text in life.notes()
    )
    if away := life.away():
        resident.exclusions.create(why=Refusal.AWAY, starts_at=away[0], ends_at=away[1], expected_back_at=away[1])
    if days_ago := character.dentures_days_ago:
        store_resting_face(resident, rooms.resting_face(character.face), taken_at=life.at(days_ago, 11))


def _file_past_alerts(resident: Resident, life: history.Life, caregiver: User) -> None:
    chance = Random(resident.name)
    for since, outcome in zip(life.episodes, cycle([Outcome.UNMET_NEED, Outcome.PAIN, Outcome.OTHER])):
        span = {"resident": resident, "starts_at": since, "ends_at": since + QUARTER_HOUR}
        Episode.objects.bulk_create(
            Episode(sensitivity=each, sustained_slots=list(range(rule.min_negative, QUARTER_HOUR // SLOT)), **span)
            for each, rule in RULES.items()
        )
        answered_at = since + timedelta(minutes=7, seconds=chance.uniform(30, 420))
        file_closed_alert(
            resident=resident,
            room=resident.stays.get().room,
            distressed_since=since,
            opened_at=since + timedelta(minutes=7),
            readable=54,
            negative=33,
            answered_at=answered_at,
            answered_by=caregiver,
            closed_at=since + timedelta(minutes=20),
            closed_by=caregiver,
            outcome=Outcome.NO_DISTRESS if since in life.false_alerts else outcome,
        )


def _time_zone() -> str:
    """This machine's, so that the home's day is that of whoever is trying it."""
    try:
        name = tzlocal.get_localzone_name()
    except (LookupError, ValueError):
        return "UTC"
    return name if name in available_timezones() else "UTC"

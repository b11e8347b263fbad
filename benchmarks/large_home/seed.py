"""The building, its people, and a year of their alerts."""

from datetime import datetime, time, timedelta
from itertools import cycle
from random import Random

from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from benchmarks.large_home import history
from harness.database.seed import PASSWORD
from healthcare.accounts.models import Membership, Role, User
from healthcare.accounts.services import add_user
from healthcare.alerts import changes
from healthcare.alerts.models import Alert, Event, Outcome
from healthcare.care.models import Answer, Comforts, Finding, Help, Pilot, Recheck, Sign, SpotCheck
from healthcare.care.scales import Score
from healthcare.care.sight import Sight
from healthcare.delivery import targets
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Channel, Delivery, Target
from healthcare.home.models import Unit
from healthcare.home.services import add_place, add_room, add_unit, create_home
from healthcare.operations.demo.pain import Records
from healthcare.residents.models import Resident, Stay
from healthcare.residents.resting import store_resting_face
from healthcare.residents.services import record_consent
from healthcare.sensors.services import register_sensor
from healthcare.workflows.services import admit, discharge

UNITS = ("Birch", "Cedar", "Maple", "Rowan")
ALERTS_A_YEAR, OPEN_ALERTS = 52, 3
_GIVEN = "Ada Bruno Clara Dmitri Elif Farid Greta Hugo Ines Jun Kaia Lars Mona Nils Olga Paulo Rita".split()  # noqa: SIM905
_FAMILY = "Andersen Bianchi Costa Dubois Eriksen Fischer García Haddad Ivanova Jones Kim Larsen Müller".split()  # noqa: SIM905


def build(residents: int, lengths: history.Lengths, nurse_call: str) -> None:
    """Each role has a user named after it who works in every unit, and so gets the longest pages."""
    call_command("migrate", verbosity=0)
    now = timezone.now()
    since = now - timedelta(days=history.DAYS + 1)
    with transaction.atomic():
        create_home("Large House", "Europe/London", simulated=True)
        units = [add_unit(name) for name in UNITS]
        lead = {role: add_user(role.value, name=role.value.title(), password=PASSWORD, role=role) for role in Role}
        staff = [_hire(number, units[number % len(units)]) for number in range(residents * 3 // 4)]
        stays = [_move_in(number, units[number * len(units) // residents], since) for number in range(residents)]
    history.fill(residents, lengths, staff, now)
    with transaction.atomic():
        discharge(_move_in(residents, units[0], since).resident, by=lead[Role.ADMINISTRATOR])
        target = Target(
            name="Nurse call", channel=Channel.WEBHOOK, level=Level.CAREGIVERS, faults=True, answered_at=now
        )
        _file_alerts(stays, staff, targets.save(target, address=nurse_call), now)
        _file_pain(stays, staff, now)
        _file_a_pilot(stays, staff, now)
        changes.recount_everyone()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # Autovacuum would have, in a year.
            cursor.execute("ANALYZE")
            cursor.execute("CHECKPOINT")
    history.live_on(residents)


def _name(number: int) -> str:
    return f"{_GIVEN[number % len(_GIVEN)]} {_FAMILY[number % len(_FAMILY)]}"


def _hire(number: int, unit: Unit) -> User:
    user = User.objects.create(username=f"caregiver-{number}", name=_name(number + 100))
    Membership.objects.create(user=user, role=Role.CAREGIVER, unit=unit)
    return user


def _move_in(number: int, unit: Unit, since: datetime) -> Stay:
    place = add_place(add_room(unit, str(number + 1)), "chair")
    resident = Resident(name=_name(number), conditions="" if number % 4 else "Parkinson's disease")
    administrator = User.objects.get(username=Role.ADMINISTRATOR)
    admit(resident, [place], by=administrator, since=since)
    review_on = timezone.localdate() + timedelta(days=1 + number % 180)
    record_consent(resident, by=administrator, since=since, review_on=review_on)
    store_resting_face(resident, b"No clip is read here.", taken_at=since)
    register_sensor(str(place), place, since=since)
    if number % 2:
        resident.quiet_hours.create(starts_at=since, weekdays=list(range(7)), from_time=time(7), to_time=time(7, 30))
    return resident.stays.get()


def _file_a_pilot(stays: list[Stay], staff: list[User], now: datetime) -> None:
    """In its twelfth week, with four spot checks a shift in each unit. One waits on the ward."""
    chance, span = Random(0), timedelta(weeks=12)
    ends_at = now + timedelta(days=1)
    pilot = Pilot.objects.create(starts_at=now - span, ends_at=ends_at, checks_by_day=4, checks_by_night=4)

    def seen() -> dict[str, object]:
        sight = chance.choice([Sight.IN_VIEW, Sight.OUT_OF_VIEW])
        return {"resident": chance.choice(stays).resident, "by": chance.choice(staff), "sight": sight}

    times = sorted(now - span * chance.random() for _ in range(len(UNITS) * 12 * span.days))
    answers = chance.choices([Answer.CALM, Answer.DISTRESSED], [99, 1], k=len(times))
    SpotCheck.objects.bulk_create(
        SpotCheck(pilot=pilot, asked_at=at, answered_at=at, answer=answer, stands_for_hours=100, **seen())
        for at, answer in zip(times, answers, strict=True)
    )
    pilot.checks.create(resident=stays[0].resident, asked_at=now, stands_for_hours=100)
    Finding.objects.bulk_create(
        Finding(at=now - span * chance.random(), sign=Sign.OTHER, **seen()) for _ in range(6 * len(stays))
    )


def _file_pain(stays: list[Stay], staff: list[User], now: datetime) -> None:
    """Rechecks follow each alert closed with pain. Everyone is also scored weekly, and one in twenty waits for one."""
    records, chance = Records(), Random(0)
    in_pain = Alert.objects.filter(outcome=Outcome.PAIN, closed_at__lt=now - timedelta(hours=4))
    for alert in in_pain.select_related("closed_by").order_by("pk"):
        records.follow_up(alert, chance, rates_their_own=alert.resident_id % 4 == 0)
    for week in range(history.DAYS // 7, 0, -1):
        for stay in stays:
            at = now - timedelta(weeks=week - chance.random())
            records.score(stay.resident_id, Score.of_painad(0, 0, chance.randint(0, 1), 0, 0), at, chance.choice(staff))
    for stay in stays[::-20]:
        at = now - timedelta(minutes=chance.uniform(0, 90))
        score = records.score(stay.resident_id, Score.of_painad(0, 1, 2, 1, 1), at, chance.choice(staff))
        records.recheck(score, Recheck.Why.SCORE, at, [Help.REPOSITIONED, Help.NURSE_TOLD])
    records.save()
    Comforts.objects.bulk_create(
        Comforts(resident=stay.resident, text="A warm drink, and the radio on low.", by=staff[0], written_at=now)
        for stay in stays
    )


def _file_alerts(stays: list[Stay], staff: list[User], target: Target, now: datetime) -> None:
    chance, people = Random(0), cycle(staff)
    outcomes = cycle([each for each in Outcome if each != Outcome.STRUCK_OUT])

    def opened(stay: Stay, at: datetime) -> Alert:
        counts = {"readable": 54, "negative": 33, "usual_share": 0.06, "level": Level.CAREGIVERS, "judged_at": at}
        return Alert(
            resident=stay.resident, room=stay.room, distressed_since=at - timedelta(minutes=6), opened_at=at, **counts
        )

    past = [
        opened(stay, now - timedelta(days=chance.uniform(0.02, history.DAYS)))
        for stay in stays
        for _ in range(ALERTS_A_YEAR)
    ]
    past.sort(key=lambda alert: alert.opened_at)
    for alert in past:
        alert.answered_at = alert.opened_at + timedelta(minutes=chance.uniform(0.5, 6))
        alert.closed_at = alert.answered_at + timedelta(minutes=chance.uniform(3, 15))
        alert.first_called_at, alert.heeded_at = alert.opened_at, alert.answered_at
        alert.answered_by = alert.closed_by = next(people)
        alert.outcome, alert.note, alert.helped = next(outcomes), "Calling out and restless", "Sat with them"
    Alert.objects.bulk_create([*past, *(opened(stay, now) for stay in stays[-OPEN_ALERTS:])], batch_size=2000)

    events, deliveries = [], []
    for alert in past:
        assert alert.answered_at
        assert alert.closed_at
        events += [
            Event(alert=alert, at=alert.opened_at, kind=Event.Kind.OPENED, room=alert.room),
            Event(alert=alert, at=alert.opened_at, kind=Event.Kind.CALLED, level=Level.CAREGIVERS, on_duty=4),
            Event(alert=alert, at=alert.answered_at, kind=Event.Kind.ANSWERED, by=alert.answered_by),
            Event(alert=alert, at=alert.closed_at, kind=Event.Kind.CLOSED, by=alert.closed_by),
        ]
        deliveries += [
            Delivery(
                target=target, target_name=target.name, kind=kind, alert=alert, created_at=at, sent_at=at, attempts=1
            )
            for kind, at in ((Delivery.Kind.CALL, alert.opened_at), (Delivery.Kind.CLOSED, alert.closed_at))
        ]
    Event.objects.bulk_create(events, batch_size=2000)
    Delivery.objects.bulk_create(deliveries, batch_size=2000)

"""Every page of the site, found from its routes. A route that names something new fails here until it has a subject."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.urls import URLPattern, URLResolver, get_resolver, reverse
from django.utils import timezone

from healthcare.accounts import links, tokens
from healthcare.accounts.models import Role, User
from healthcare.alerts.models import Alert, Change
from healthcare.api import metrics
from healthcare.care import findings, pain
from healthcare.care.models import Help, Sign, SpotCheck
from healthcare.care.scales import Score
from healthcare.delivery import targets
from healthcare.delivery.models import Delivery, Target
from healthcare.exports.tables import TABLES
from healthcare.home.models import Unit
from healthcare.residents.models import QuietHours, Stay
from healthcare.sensors.models import Screen
from healthcare.sensors.screens import save_screen
from healthcare.timeline.models import Note
from healthcare.web.wall.views import display as wall

NOT_PAGES = {
    *("clips", "pair", "certificate"),  # For room agents.
    *("export", "export-unit-csv", "export-download", *(f"api-{name}" for name in TABLES)),  # Rows, by the thousand.
    *("pilot-pdf", "pilot-table"),  # Downloads.
    *("leaflet", "consent-form", "own-consent-form", "door-sign", "inspection-pack", "audit-csv"),  # Downloads too.
}
DAYS_EXPORTED = 3


@dataclass(frozen=True)
class Site:
    addresses: list[str]
    device_headers: dict[str, str]
    """They open what is not for staff: the wall screen and the metrics."""
    export: tuple[int, date, date]
    """A unit, and the days to export of it."""


def site() -> Site:
    # One of the copies, whose rows are scattered: seen day and night, with quiet hours and an open alert.
    alert = Alert.objects.filter(closed_at=None, resident__quiet_hours__isnull=False).latest("resident")
    resident, room, target = alert.resident_id, alert.room, Target.objects.get()
    token = tokens.new_token()
    screen = save_screen(Screen(name="Station", token_hash=tokens.hash_of(token)), Unit.objects.all())
    targets.send_test(target)
    person = User.objects.filter(memberships__role=Role.CAREGIVER).latest("pk")
    recheck = pain.record(resident, Score.of_painad(1, 1, 2, 1, 0), [Help.COMPANY], by=person)
    assert recheck
    subjects = {
        "action_id": recheck.actions.latest("pk").pk,
        "alert_id": alert.pk,
        "assessment_id": recheck.earlier_id,
        "change_id": Change.objects.latest("pk").pk,
        "check_id": SpotCheck.objects.latest("asked_at").pk,
        "finding_id": findings.record(alert.resident, Sign.PAIN, by=person).pk,
        "hours_id": QuietHours.objects.get(resident=resident).pk,
        "job_id": 1,
        "key": Delivery.objects.filter(kind=Delivery.Kind.TEST).latest("pk").key,
        "note_id": Note.objects.filter(resident=resident).latest("at").pk,
        "recheck_id": recheck.pk,
        "resident_id": resident,
        "room_id": room.pk,
        "screen_id": screen.pk,
        "sensor_id": resident,
        "target_id": target.pk,
        "token": links.issue(person),
        "token_id": 1,
        "unit_id": room.unit_id,
        "user_id": person.pk,
    }
    yesterday = timezone.localdate() - timedelta(days=1)
    queries: dict[str, list[dict[str, Any]]] = {
        "pilot-report": [{"span": "12-weeks"}],
        "audit": [{"resident": resident}, {"person": person.pk}, {"day": yesterday - timedelta(days=300)}],
        "before-and-after": [{"on": yesterday - timedelta(days=28), "days": 28}],
        "handover": [{"unit": room.unit_id}, {"hours": 24}],
        "resident": [{"day": yesterday}, *({"view": view} for view in ("week", "month", "year"))],
    }
    particular = {
        "assess": {"resident_id": resident - 1},  # Whoever has a recheck that is due is led to that.
        "readmit": {"resident_id": Stay.objects.exclude(ends_at=None).get().resident_id},
    }
    addresses = [
        reverse(name, kwargs={each: (subjects | particular.get(name, {}))[each] for each in takes}, query=query)
        for name, takes in _routes(get_resolver().url_patterns)
        if name not in NOT_PAGES
        for query in [{}, *queries.get(name, [])]
    ]
    headers = {"Cookie": f"{wall.COOKIE}={token}", "Authorization": f"Bearer {metrics.token()}"}
    return Site(addresses, headers, (room.unit_id, yesterday - timedelta(days=DAYS_EXPORTED - 1), yesterday))


def _routes(patterns: Sequence[URLPattern | URLResolver], outer: Sequence[str] = ()) -> Iterator[tuple[str, list[str]]]:
    """Each name, with what its address takes."""
    for pattern in patterns:
        takes = [*outer, *pattern.pattern.regex.groupindex]
        if isinstance(pattern, URLResolver):
            yield from _routes(pattern.url_patterns, takes)
        else:
            yield str(pattern.name), takes

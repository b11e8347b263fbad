"""How readily a resident is alerted for, what another choice would have done, and the silent trial."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date, datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.alerts.models import Episode, OwnSensitivity, Policy, SensitivityChange
from healthcare.alerts.models.sensitivity import sensitivity_in_force
from healthcare.alerts.replay import openings
from healthcare.alerts.rules import RULES, Rule, Sensitivity
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.languages import in_english
from healthcare.home.queries import among, the_home, time_after
from healthcare.residents.models import Resident, Stay
from healthcare.timeline.rules import day_bounds

PREVIEW_SPAN = timedelta(weeks=2)


def the_policy() -> Policy:
    return Policy.objects.first() or Policy()


@transaction.atomic
def set_policy(sensitivity: Sensitivity, *, trial_last_day: date | None, by: User) -> None:
    trial_ends_at = day_bounds(trial_last_day, the_home().zone)[1] if trial_last_day else None
    Policy.objects.update_or_create(id=1, defaults={"sensitivity": sensitivity, "trial_until": trial_ends_at})
    with in_english():
        audit.record(by, Action.CHANGED_SENSITIVITY, detail=f"{sensitivity.label}; {trial_in_words(trial_last_day)}")


def trial_in_words(last_day: date | None) -> str:
    return _("silent trial to %(day)s") % {"day": last_day} if last_day else _("no silent trial")


def trial_until(now: datetime) -> datetime | None:
    """When the silent trial ends, if one is on."""
    return Policy.objects.filter(trial_until__gt=now).values_list("trial_until", flat=True).first()


def rule_for(resident_id: int) -> Rule:
    resident = Resident.objects.filter(pk=resident_id).annotate(sensitivity=sensitivity_in_force("pk"))
    return RULES[resident.values_list("sensitivity", flat=True).get()]


def own_sensitivity(resident_id: int) -> Sensitivity | None:
    own = OwnSensitivity.objects.filter(resident=resident_id).first()
    return Sensitivity(own.sensitivity) if own else None


@transaction.atomic
def set_own_sensitivity(resident_id: int, sensitivity: Sensitivity | None, *, by: User) -> None:
    """With None, the resident follows the home again."""
    if sensitivity == own_sensitivity(resident_id):
        return
    if sensitivity:
        OwnSensitivity.objects.update_or_create(resident_id=resident_id, defaults={"sensitivity": sensitivity})
    else:
        OwnSensitivity.objects.filter(resident=resident_id).delete()
    SensitivityChange.objects.create(resident_id=resident_id, at=timezone.now(), by=by, sensitivity=sensitivity or "")
    audit.record(by, Action.CHANGED_OWN_SENSITIVITY, resident_id)


def who_follows_the_home() -> tuple[set[int], set[int]]:
    """The ids of the present residents who do, and of those who have a sensitivity of their own."""
    residents = set(Stay.objects.current().values_list("resident", flat=True))
    apart = residents.intersection(OwnSensitivity.objects.values_list("resident", flat=True))
    return residents - apart, apart


def preview(resident_ids: Collection[int], now: datetime) -> Counter[str]:
    """How many alerts these residents would have had in the last two weeks, by sensitivity, if staff confirmed each."""
    since = now - PREVIEW_SPAN
    episodes = Episode.at_every_sensitivity.filter(resident__in=among(resident_ids), ends_at__gte=since)
    rows = episodes.order_by("ends_at").values_list(
        "sensitivity", "resident", time_after(since, "starts_at"), "sustained_slots"
    )
    due = defaultdict(list)
    for sensitivity, resident_id, after, slots in rows:
        due[sensitivity, resident_id].append((since + after, slots))
    alerts: Counter[str] = Counter()
    for (sensitivity, _resident_id), own in due.items():
        alerts[sensitivity] += sum(opened_at >= since for opened_at in openings(own, RULES[Sensitivity(sensitivity)]))
    return alerts

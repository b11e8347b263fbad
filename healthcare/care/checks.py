"""Spot checks: asking for them, showing them, and taking the answer. They call no phone, and move no resident's bar."""

from collections.abc import Collection, Iterable
from datetime import datetime
from random import SystemRandom

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import units_of
from healthcare.alerts.models import Alert
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care import sampling
from healthcare.care.models import SAW_THEM, Answer, Pilot, SpotCheck
from healthcare.care.observed import minutes_before, sight_of
from healthcare.care.sampling import ASKS_FOR, Round
from healthcare.home.models import Unit
from healthcare.home.queries import among, the_home
from healthcare.residents.consent import refusal_for, refusals_in
from healthcare.residents.models import Stay
from healthcare.residents.queries import current_stays_in
from healthcare.residents.rules import NOT_AGREED
from healthcare.residents.services import lock

ANSWERED_WITHIN = 2 * ASKS_FOR
"""Someone who went in the last minute of a request may have been kept there."""


@transaction.atomic
def ask_those_due() -> None:
    """Safe to repeat: a unit is asked once a round."""
    now = timezone.now()
    pilot = Pilot.objects.at(now).select_for_update(no_key=True).first()
    if not pilot or not (this_round := sampling.round_at(now, pilot.budget, the_home().zone)):
        return
    for unit in Unit.objects.all():
        if now >= this_round.due_at(f"{pilot.pk} {unit.pk}") and _may_ask(unit, this_round):
            _ask(pilot, unit, this_round, now)


def waiting_for(user: User, now: datetime, open_to_a_look: Iterable[Stay]) -> list[tuple[SpotCheck, Stay]]:
    """The requests for this caregiver, among the stays on their ward. With none there, that is one query."""
    stays = {stay.resident_id: stay for stay in open_to_a_look}
    asked = SpotCheck.objects.filter(asked_at__range=(now - ASKS_FOR, now), answer="", pilot__ends_at__gt=now)
    waiting = [(check, stays[check.resident_id]) for check in asked.order_by("pk") if check.resident_id in stays]
    units = list(units_of(user, Role.CAREGIVER)) if waiting else []
    return [(check, stay) for check, stay in waiting if stay.room.unit in units]


def distress_between(resident_ids: Collection[int], start: datetime, end: datetime) -> QuerySet[SpotCheck]:
    checks = SpotCheck.objects.filter(resident__in=among(resident_ids), asked_at__range=(start - ANSWERED_WITHIN, end))
    return checks.filter(answer=Answer.DISTRESSED, answered_at__range=(start, end))


def why_closed(check: SpotCheck, user: User, now: datetime) -> str:
    """Empty while this user may answer it. They may put their own answer right."""
    if check.answer in SAW_THEM and check.by_id != user.pk:
        return _("Someone else has done this spot check.")
    is_wanted = check.answer in SAW_THEM or (
        check.pilot.ends_at > now and refusal_for(check.resident, now) not in NOT_AGREED
    )
    return "" if is_wanted and now - check.asked_at < ANSWERED_WITHIN else _("This spot check is no longer needed.")


@transaction.atomic
def answer(check: SpotCheck, given: Answer, *, by: User) -> None:
    lock(check.resident_id)
    check.refresh_from_db()
    now = timezone.now()
    if closed := why_closed(check, by, now):
        raise ValidationError(closed)
    if given not in SAW_THEM:
        check.answered_at, check.by, check.sight = now, None, ""
    elif check.answer not in SAW_THEM:
        check.answered_at, check.by, check.sight = now, by, sight_of(check.resident, now)
    if given in SAW_THEM or check.answer in SAW_THEM:
        audit.record(by, Action.CHANGED_CARE, check.resident_id)
    check.answer = given
    check.save()


def _may_ask(unit: Unit, this_round: Round) -> bool:
    """The shift's count matters only once its budget has been changed."""
    in_shift = SpotCheck.objects.filter(unit=unit, asked_at__gte=this_round.shift_starts_at)
    asked = list(in_shift.values_list("asked_at", flat=True))
    return len(asked) < this_round.checks_a_shift and all(at < this_round.starts_at for at in asked)


def _ask(pilot: Pilot, unit: Unit, this_round: Round, now: datetime) -> None:
    """Not for someone with an open alert, or a request that is still waiting: staff are asked to go there already."""
    alerted = Alert.objects.filter(closed_at=None).values("resident")
    asked = SpotCheck.objects.filter(asked_at__gt=now - ASKS_FOR).values("resident")
    stays = _open_to_a_look(
        list(current_stays_in([unit]).exclude(resident__in=alerted).exclude(resident__in=asked)), now
    )
    if candidates := minutes_before([stay.resident_id for stay in stays], now):
        choice = sampling.choose(candidates, this_round, SystemRandom())
        pilot.checks.create(unit=unit, asked_at=now, at_night=this_round.at_night, **choice._asdict())


def _open_to_a_look(stays: list[Stay], now: datetime) -> list[Stay]:
    """Those whom Mien itself may look at: with consent, at home, and in no pause or quiet hours."""
    refusals = refusals_in({stay.room_id for stay in stays}, now) if stays else {}
    return [stay for stay in stays if stay.resident_id in refusals and refusals[stay.resident_id] is None]

"""What staff have said that moves a resident's own bar. `rules.bar_at` adds it up."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import cast

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from healthcare.accounts.models import User
from healthcare.alerts.models import Alert, BarMove, Outcome
from healthcare.alerts.rules import VISIT_COUNTS_WITHIN, WORD_COUNTS_FOR, Said, Word
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.queries import among
from healthcare.timeline.models import Threshold


def lower(resident_id: int, found_at: datetime) -> None:
    """Staff found distress that Mien missed in view. Safe to repeat. The caller audits its own record."""
    BarMove.objects.get_or_create(resident_id=resident_id, at=found_at, word=Word.MISSED)


def take_back(resident_id: int, found_at: datetime) -> None:
    """The record that lowered it was removed."""
    BarMove.objects.filter(resident=resident_id, at=found_at, word=Word.MISSED).delete()


@transaction.atomic
def reset(resident_id: int, *, by: User) -> None:
    """Their threshold is learnt again too."""
    BarMove.objects.get_or_create(resident_id=resident_id, at=timezone.now(), word=Word.RESET)
    Threshold.objects.filter(pk=resident_id).delete()
    audit.record(by, Action.CHANGED_OWN_SENSITIVITY, resident_id)


def forget_old(now: datetime) -> None:
    """They have worn off. A strike-out may still judge an alert of the last weeks again, so they are kept that long."""
    BarMove.objects.filter(at__lt=now - 2 * WORD_COUNTS_FOR).delete()


def said_about(resident_id: int, start: datetime, end: datetime) -> list[Said]:
    """In order, all that bears on the bar in this span."""
    span = (start - WORD_COUNTS_FOR, end)
    moves = BarMove.objects.filter(resident=resident_id, at__range=span).values_list("at", "word")
    calm = cast("Iterable[datetime]", found_calm([resident_id], *span).values_list("closed_at", flat=True))
    said = [Said(at, Word.NO_DISTRESS) for at in calm]
    return sorted(said + [Said(at, Word(word)) for at, word in moves])


def found_calm(resident_ids: Collection[int], start: datetime, end: datetime) -> QuerySet[Alert]:
    """Alerts closed in this span at which staff came in time and saw no distress. A new resting face starts afresh."""
    in_time = F("judged_at") + VISIT_COUNTS_WITHIN
    closed = Alert.objects.filter(resident__in=among(resident_ids), closed_at__range=(start, end), struck_out=False)
    calm = closed.filter(outcome=Outcome.NO_DISTRESS, judged_at__gte=F("resident__resting_face__taken_at"))
    return calm.filter(Q(answered_at__range=(F("judged_at"), in_time)) | Q(closed_at__lte=in_time))

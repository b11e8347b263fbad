"""Scoring pain, saying what was done, and checking again. Each change takes the resident's row."""

from collections.abc import Collection
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.alerts import services as alerts
from healthcare.alerts.models import Alert, Outcome
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care import rechecks
from healthcare.care.models import Assessment, CareAction, Comforts, Help, PainPolicy, Recheck, Result
from healthcare.care.scales import Score
from healthcare.residents.services import lock


def the_policy() -> PainPolicy:
    return PainPolicy.objects.first() or PainPolicy()


@transaction.atomic
def set_policy(policy: PainPolicy, *, by: User) -> None:
    """Scores that were given, and rechecks that are set, stay as they are."""
    policy.save()
    numbers = (*policy.thresholds.values(), f"{policy.recheck_after_minutes} min")
    audit.record(by, Action.CHANGED_PAIN_SCALES, detail=", ".join(map(str, numbers)))


@transaction.atomic
def record(
    resident_id: int,
    score: Score | None,
    done: Collection[Help] = (),
    *,
    by: User,
    text: str = "",
    alert: Alert | None = None,
) -> Recheck | None:
    """A score, what was done, or both. Gives the recheck that is then open."""
    if not (score or done or text):
        raise ValidationError(_("Give a score, or tap what was done."))
    lock(resident_id)
    assessment = score and _assess(resident_id, score, by, alert)
    _act(resident_id, done, text, by, alert)
    if assessment and assessment.total >= assessment.threshold:
        _check_again(resident_id, Recheck.Why.SCORE, alert)
    audit.record(by, Action.CHANGED_CARE, resident_id)
    return rechecks.bring_up_to_date(resident_id)


@transaction.atomic
def close_alert(alert: Alert, outcome: Outcome, *, by: User, done: Collection[Help] = (), **words: str) -> bool:
    """False if someone else closed it first. Nothing is saved then."""
    lock(alert.resident_id)
    if not alerts.close(alert, outcome, by=by, **words):
        return False
    _act(alert.resident_id, done, "", by, alert)
    if outcome == Outcome.PAIN:
        _check_again(alert.resident_id, Recheck.Why.ALERT, alert)
    rechecks.bring_up_to_date(alert.resident_id)
    return True


@transaction.atomic
def finish_recheck(
    recheck: Recheck,
    result: Result,
    score: Score | None = None,
    done: Collection[Help] = (),
    *,
    by: User,
    text: str = "",
    alert: Alert | None = None,
) -> Recheck | None:
    """Gives the next, if they are still in pain. Of two colleagues at once, the second is refused."""
    resident_id = recheck.resident_id
    lock(resident_id)
    if not (stored := rechecks.open_of(resident_id).filter(pk=recheck.pk).first()):
        raise ValidationError(_("This recheck has already ended, so your answer was not saved."))
    later = score and _assess(resident_id, score, by, alert)
    rechecks.end(resident_id, result, by=by, later=later)
    _act(resident_id, done, text, by, alert)
    if result != Result.RELIEVED:
        _check_again(resident_id, Recheck.Why.STILL_IN_PAIN, alert)
        rechecks.open_of(resident_id).update(earlier=stored.earlier_id)
        # What was done once it was due has had no time to work, so it waits for the next.
        stored.actions.filter(at__gte=stored.due_at).update(recheck=None)
    elif later and later.total >= later.threshold:
        _check_again(resident_id, Recheck.Why.SCORE, alert)
    audit.record(by, Action.CHANGED_CARE, resident_id)
    return rechecks.bring_up_to_date(resident_id)


@transaction.atomic
def take_back(recheck: Recheck, *, by: User) -> None:
    """An answer that was given for the wrong resident must not end their reminders. Its score goes too."""
    lock(recheck.resident_id)
    recheck.refresh_from_db()
    if rechecks.can_reopen(recheck):
        rechecks.reopen(recheck)
        if recheck.later:
            recheck.later.delete()
        audit.record(by, Action.CHANGED_CARE, recheck.resident_id)


@transaction.atomic
def remove(mistake: Assessment | CareAction, *, by: User) -> None:
    """An open recheck goes too, if only this score had set it."""
    lock(mistake.resident_id)
    if type(mistake).objects.filter(pk=mistake.pk).delete()[0]:
        if isinstance(mistake, Assessment):
            rechecks.drop_if_unfounded(mistake.resident_id)
        rechecks.bring_up_to_date(mistake.resident_id)
        audit.record(by, Action.REMOVED_NOTE, mistake.resident_id)


@transaction.atomic
def write_comforts(resident_id: int, text: str, *, by: User) -> None:
    lock(resident_id)
    Comforts.objects.filter(resident=resident_id).delete()
    if text:
        Comforts.objects.create(resident_id=resident_id, text=text, by=by, written_at=timezone.now())
    audit.record(by, Action.CHANGED_CARE, resident_id)


def _assess(resident_id: int, score: Score, by: User, alert: Alert | None) -> Assessment:
    threshold = the_policy().thresholds.get(score.scale)
    if threshold is None or not score.is_possible:
        raise ValidationError(_("That score is not on one of the home's scales."))
    assessment = Assessment.of(score, threshold, resident_id=resident_id, at=timezone.now(), by=by, alert=alert)
    assessment.save()
    return assessment


def _act(resident_id: int, done: Collection[Help], text: str, by: User, alert: Alert | None) -> None:
    now, kinds = timezone.now(), done or ([Help.OTHER] if text else [])
    CareAction.objects.bulk_create(
        CareAction(resident_id=resident_id, at=now, by=by, kind=kind, text=text, alert=alert)
        for kind in Help
        if kind in kinds
    )


def _check_again(resident_id: int, why: Recheck.Why, alert: Alert | None) -> None:
    rechecks.begin(resident_id, why, alert, after=timedelta(minutes=the_policy().recheck_after_minutes))

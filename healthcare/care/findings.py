"""Distress that staff found: by "I found distress", or in a pain note."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.alerts import bar
from healthcare.alerts.models import Outcome
from healthcare.alerts.queries import alerts_of
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care.counting import SAME_EPISODE_WITHIN
from healthcare.care.models import Finding, Sign, SpotCheck
from healthcare.care.observed import sight_of
from healthcare.care.sight import LONGEST_VISIT, MINUTES_BEFORE, Sight
from healthcare.home.dated import since_or_now
from healthcare.home.queries import among, the_home
from healthcare.residents.models import Resident, Stay
from healthcare.residents.services import lock
from healthcare.timeline.models import Note, NoteKind
from healthcare.timeline.notes import first_tap

RECORDED_WITHIN = timedelta(days=1)
NOTES_COUNT_FOR = timedelta(weeks=12)
NOTES_AT_ONCE = 100


def findings_between(resident_ids: Collection[int], start: datetime, end: datetime) -> QuerySet[Finding]:
    """Newest first, without those that are listed as notes already."""
    findings = Finding.objects.filter(resident__in=among(resident_ids), at__range=(start, end), from_note=False)
    return findings.select_related("resident", "by").order_by("-at", "-pk")


@transaction.atomic
def record(resident: Resident, sign: Sign, *, by: User, at: datetime | None = None) -> Finding:
    """Without `at`, it was just now."""
    lock(resident.pk)
    at = since_or_now(at)
    if at < timezone.now() - RECORDED_WITHIN:
        raise ValidationError({"at": _("That is more than a day ago. Check the date.")})
    if not Stay.objects.at(at).filter(resident=resident).exists():
        raise ValidationError({"at": _("That is before they were admitted. Check the date.")})
    if twin := first_tap(resident.findings.filter(sign=sign, by=by, from_note=False), at):
        return twin
    audit.record(by, Action.CHANGED_CARE, resident.pk)
    return _file(Finding(resident=resident, at=at, sign=sign, by=by))


@transaction.atomic
def remove(finding: Finding, *, by: User) -> None:
    if _forget(finding):
        audit.record(by, Action.REMOVED_NOTE, finding.resident_id)


def follow_pain_notes() -> None:
    """Gives each pain note a finding, and takes back those whose note was changed or removed. Safe to repeat."""
    for finding in Finding.objects.filter(from_note=True).exclude(note__kind=NoteKind.PAIN, note__at=F("at")):
        _forget(finding)
    detail_days = the_home().detail_days
    since = timezone.now() - min(NOTES_COUNT_FOR, timedelta(days=detail_days) if detail_days else NOTES_COUNT_FOR)
    new = Note.objects.filter(kind=NoteKind.PAIN, at__gte=since, finding=None).order_by("at")
    for note_id, resident_id in new.values_list("pk", "resident")[:NOTES_AT_ONCE]:
        with transaction.atomic():
            lock(resident_id)
            if note := new.filter(pk=note_id).first():
                _file(
                    Finding(resident=note.resident, at=note.at, sign=Sign.PAIN, by=note.by, from_note=True, note=note)
                )


def look_again(resident: Resident, start: datetime, end: datetime) -> None:
    """After a span's observations are struck out, under the resident's lock. What staff saw themselves stays."""
    affected = (start, end + LONGEST_VISIT + MINUTES_BEFORE)
    for finding in resident.findings.filter(at__range=affected):
        finding.sight = sight_of(resident, finding.at)
        if finding.sight != Sight.IN_VIEW:
            _take_back(finding)
        finding.save()
    for check in SpotCheck.objects.filter(resident=resident, answered_at__range=affected).exclude(sight=""):
        check.sight = sight_of(resident, check.answered_at or end)
        check.save()


def _file(finding: Finding) -> Finding:
    finding.sight = sight_of(finding.resident, finding.at)
    if _was_missed_in_view(finding):
        bar.lower(finding.resident_id, finding.at)
        finding.lowered_the_bar = True
    finding.save()
    return finding


def _was_missed_in_view(finding: Finding) -> bool:
    """Once an episode, however often it is recorded. A note from long ago says little about the bar as it is now."""
    at = finding.at
    if finding.sight != Sight.IN_VIEW or at < timezone.now() - RECORDED_WITHIN:
        return False
    just_confirmed = Q(closed_at__gte=at - SAME_EPISODE_WITHIN) & ~Q(outcome=Outcome.NO_DISTRESS)
    alerts = alerts_of([finding.resident_id]).filter(opened_at__lte=at + MINUTES_BEFORE)
    caught = alerts.filter(Q(closed_at=None) | Q(closed_at__gte=at) | just_confirmed)
    same_episode = finding.resident.findings.filter(at__range=(at - SAME_EPISODE_WITHIN, at + SAME_EPISODE_WITHIN))
    return not (caught.exists() or same_episode.filter(lowered_the_bar=True).exists())


def _take_back(finding: Finding) -> None:
    if finding.lowered_the_bar:
        bar.take_back(finding.resident_id, finding.at)
        finding.lowered_the_bar = False


@transaction.atomic
def _forget(finding: Finding) -> bool:
    """False if it was gone already."""
    lock(finding.resident_id)
    if not (stored := Finding.objects.filter(pk=finding.pk).first()):
        return False
    _take_back(stored)
    stored.delete()
    return True

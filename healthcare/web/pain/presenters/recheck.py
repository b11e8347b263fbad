"""A recheck in words: when it is due, what the scores were, and how the face has looked."""

from datetime import datetime
from typing import NamedTuple, Self

from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.alerts.services import is_absent
from healthcare.care.models import OVERDUE_AFTER, Recheck, Result
from healthcare.care.scales import Score
from healthcare.home.formats import format_date
from healthcare.residents.models import Stay
from healthcare.timeline.queries import observations
from healthcare.timeline.rules import SLOT
from healthcare.timeline.words import duration
from healthcare.web.badge import Badge
from recognition.reading import Status


class Due(NamedTuple):
    """An open recheck."""

    id: int
    resident_id: int
    at: datetime
    earlier: Score | None
    now: datetime

    @classmethod
    def of(cls, recheck: Recheck, now: datetime) -> Self:
        earlier = recheck.earlier.score if recheck.earlier else None
        return cls(recheck.pk, recheck.resident_id, recheck.due_at, earlier, now)

    @property
    def has_come(self) -> bool:
        return self.at <= self.now

    @property
    def badge(self) -> Badge:
        time = {"time": _time(self.at, self.now)}
        if self.now > self.at + OVERDUE_AFTER:
            return Badge(word=_("Recheck overdue: it was due at %(time)s") % time, icon="alert", tone="alarm")
        if self.has_come:
            return Badge(word=_("Recheck due now, since %(time)s") % time, icon="bell", tone="warning")
        return Badge(word=_("Recheck at %(time)s") % time, icon="clock", tone="ask")


def saved(stay: Stay, score: Score | None, then: Recheck | None, result: Result | None = None) -> str:
    sentences = [_("Saved for %(room)s.") % {"room": stay.where}]
    sentences += [f"{each}." for each in (result and result.label, score) if each]
    if then:
        sentences.append(check_again_at(then))
    elif score and is_absent(stay.resident_id, timezone.now()):
        sentences.append(_("They are marked as away, so Mien sets no recheck."))
    return " ".join(sentences)


def check_again_at(recheck: Recheck) -> str:
    now = timezone.now()
    if recheck.due_at <= now:
        return _("A recheck is due now.")
    return _("Check again at %(time)s.") % {"time": _time(recheck.due_at, now)}


def comparison(recheck: Recheck) -> str:
    """Of the scores before it and at it, if there are both."""
    if not (recheck.earlier and recheck.later):
        return ""
    before, after = recheck.earlier.score, recheck.later.score
    if before.scale != after.scale:
        return _("The two scores are on different scales, so they cannot be compared.")
    facts = {"scale": after.scale.title, "before": before.total, "after": after.total}
    return _("%(scale)s was %(before)d before, and %(after)d at the recheck.") % facts


def face_since(recheck: Recheck, now: datetime) -> str:
    """Since it was set. Time in which the face was not read is not calm."""
    start, end = recheck.set_at, now
    read = observations(recheck.resident_id, start, end).filter(status=Status.READ, calibrated=True)
    slots = read.aggregate(read=Count("pk"), distressed=Count("pk", filter=Q(negative=True)))
    facts = {"time": _time(start, now), "whole": duration(end - start), "read": duration(slots["read"] * SLOT)}
    if not slots["read"]:
        return _("Mien has not read their face since %(time)s, so it cannot say how they looked.") % facts
    if not slots["distressed"]:
        return _("In the %(whole)s since %(time)s, Mien read their face for %(read)s, and saw no distress.") % facts
    return _(
        "In the %(whole)s since %(time)s, Mien read their face for %(read)s. They looked distressed for %(distressed)s."
    ) % (facts | {"distressed": duration(slots["distressed"] * SLOT)})


def _time(moment: datetime, now: datetime) -> str:
    local = timezone.localtime(moment)
    return format_date(local, "H:i" if local.date() == timezone.localdate(now) else "H:i, j M")

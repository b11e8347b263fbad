"""Where each resident's stay and consent stand. Nothing here says how anyone looked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from django.utils import timezone
from django.utils.dates import WEEKDAYS, WEEKDAYS_ABBR
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from healthcare.home.formats import format_date
from healthcare.residents.consent import refusals_in
from healthcare.residents.models import Consent, Exclusion, QuietHours, Stay
from healthcare.residents.queries import current_consents, ever_consented, exclusions_at
from healthcare.residents.rules import FOR_THE_WHOLE_ROOM, REVIEW_NOTICE, Refusal
from healthcare.web.badge import Badge

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True, eq=False)
class Tap:
    """The one button that a resident's consent calls for."""

    route: str
    label: "StrOrPromise"
    icon: str


BACK = Tap("back", gettext_lazy("Is back"), "ward")
RESUME = Tap("resume", gettext_lazy("Resume"), "eye")
PAUSE = Tap("pause", gettext_lazy("Pause"), "pause")

DISCHARGED = Badge(gettext_lazy("Discharged"), "off", "off")
ENDED = Badge(gettext_lazy("Consent has ended"), "off", "off")
RECORDED = Badge(gettext_lazy("Consent recorded"), "check", "good")
_ICONS = {Refusal.AWAY: "going"} | dict.fromkeys([*FOR_THE_WHOLE_ROOM, Refusal.ROOM_MATE_PAUSED], "pause")
REFUSED = {why: Badge(why.label, _ICONS.get(why, "off"), "off") for why in Refusal}


@dataclass(frozen=True)
class ConsentStatus:
    stay: Stay
    now: datetime
    today: date
    consent: Consent | None
    ever_consented: bool
    refusal: Refusal | None
    pause: Exclusion | None
    absence: Exclusion | None

    @property
    def state(self) -> Badge:
        if self.stay.ends_at:
            return DISCHARGED
        if self.absence:
            return REFUSED[Refusal.AWAY]
        if self.ever_consented and self.consent is None:  # Not one that someone forgot, and should now record.
            return ENDED
        return REFUSED[self.refusal] if self.refusal else RECORDED

    @cached_property
    def review(self) -> Badge | None:
        if self.consent is None or self.consent.review_on > self.today + REVIEW_NOTICE:
            return None
        day = {"day": format_date(self.consent.review_on, "j F Y")}
        if self.consent.review_on < self.today:
            return Badge(_("Review was due %(day)s") % day, "alert", "warning")
        return Badge(_("Review is due %(day)s") % day, "clock", "ask")

    @property
    def is_expected_back(self) -> bool:
        return bool(self.absence and self.absence.expected_back_at and self.absence.expected_back_at <= self.now)

    @property
    def tap(self) -> Tap | None:
        """Someone who agreed only to a room-mate's sensor may pause too."""
        if self.absence:
            return BACK
        if self.pause:
            return RESUME
        return PAUSE if self.consent else None


def consent_statuses(stays: Sequence[Stay], now: datetime) -> list[ConsentStatus]:
    ids = [stay.resident_id for stay in stays]
    refusals = refusals_in({stay.room_id for stay in stays}, now)
    consents = current_consents(ids)
    without, refused = set(ids) - consents.keys(), [each for each in ids if refusals.get(each, Refusal.NO_RESIDENT)]
    consented = consents.keys() | (ever_consented(without) if without else set())
    exclusions = exclusions_at(refused, now) if refused else {}
    today = timezone.localdate(now)
    return [
        ConsentStatus(
            stay,
            now,
            today,
            consent=consents.get(stay.resident_id),
            ever_consented=stay.resident_id in consented,
            refusal=refusals.get(stay.resident_id, Refusal.NO_RESIDENT),
            pause=exclusions.get((stay.resident_id, Refusal.PAUSED)),
            absence=exclusions.get((stay.resident_id, Refusal.AWAY)),
        )
        for stay in stays
    ]


def days_of(hours: QuietHours) -> str:
    if len(hours.weekdays) == len(WEEKDAYS):
        return _("Every day")
    return ", ".join(str(WEEKDAYS_ABBR[day]) for day in hours.weekdays)

"""Where each resident's stay and consent stand. Nothing here says how anyone looked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.dates import WEEKDAYS, WEEKDAYS_ABBR
from django.utils.translation import gettext as _

from healthcare.residents.consent import refusals_in
from healthcare.residents.models import Consent, Exclusion, QuietHours, Stay
from healthcare.residents.queries import current_consents, ever_consented, exclusions_at
from healthcare.residents.rules import FOR_THE_WHOLE_ROOM, REVIEW_NOTICE, Refusal
from healthcare.web.badge import Badge


@dataclass(frozen=True)
class Tap:
    route: str
    label: str
    icon: str


@dataclass(frozen=True)
class ConsentStatus:
    stay: Stay
    now: datetime
    consent: Consent | None
    ever_consented: bool
    refusal: Refusal | None
    pause: Exclusion | None
    absence: Exclusion | None

    @property
    def state(self) -> Badge:
        if self.stay.ends_at:
            return Badge(_("Discharged"), "off", "off")
        if self.absence:
            return Badge(Refusal.AWAY.label, "going", "off")
        if self.ever_consented and self.consent is None:  # Not paperwork that someone forgot, and should catch up on.
            return Badge(_("Consent has ended"), "off", "off")
        if self.refusal:
            is_brief = self.refusal in (*FOR_THE_WHOLE_ROOM, Refusal.ROOM_MATE_PAUSED)
            return Badge(self.refusal.label, "pause" if is_brief else "off", "off")
        return Badge(_("Consent recorded"), "check", "good")

    @property
    def review(self) -> Badge | None:
        today = timezone.localdate(self.now)
        if self.consent is None or self.consent.review_on > today + REVIEW_NOTICE:
            return None
        day = {"day": format_date(self.consent.review_on, "j F Y")}
        if self.consent.review_on < today:
            return Badge(_("Review was due %(day)s") % day, "alert", "warning")
        return Badge(_("Review is due %(day)s") % day, "clock", "ask")

    @property
    def is_expected_back(self) -> bool:
        return bool(self.absence and self.absence.expected_back_at and self.absence.expected_back_at <= self.now)

    @property
    def tap(self) -> Tap | None:
        """Someone who agreed only to a room-mate's sensor may pause too."""
        if self.absence:
            return Tap("back", _("Is back"), "ward")
        if self.pause:
            return Tap("resume", _("Resume"), "eye")
        return Tap("pause", _("Pause"), "pause") if self.consent else None


def consent_statuses(stays: Sequence[Stay], now: datetime) -> list[ConsentStatus]:
    ids = [stay.resident_id for stay in stays]
    refusals = refusals_in({stay.room_id for stay in stays}, now)
    consents, exclusions = current_consents(ids), exclusions_at(ids, now)
    consented = consents.keys() | ever_consented(set(ids) - consents.keys())
    return [
        ConsentStatus(
            stay,
            now,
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

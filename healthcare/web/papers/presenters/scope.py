"""Whom and what days an inspection pack covers. Each role gets only what its screens show."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from healthcare.accounts.models import CARE_ROLES, User
from healthcare.accounts.queries import units_of
from healthcare.exports.report.fonts import own_words
from healthcare.home.formats import format_date
from healthcare.home.models import Home, Unit
from healthcare.residents.models import Stay
from healthcare.residents.queries import stays_known_to
from healthcare.timeline.rules import day_bounds
from healthcare.web.lookups import CONSENT_ROLES


@dataclass(frozen=True)
class Scope:
    user: User
    home: Home
    units: Sequence[Unit]
    first: date
    last: date
    now: datetime

    @cached_property
    def start(self) -> datetime:
        return day_bounds(self.first, self.home.zone)[0]

    @cached_property
    def end(self) -> datetime:
        return min(day_bounds(self.last, self.home.zone)[1], self.now)

    @cached_property
    def stays(self) -> dict[int, Stay]:
        """By resident id: the latest stay of each who lived in the home on these days."""
        lived_here = Stay.objects.overlapping(self.start, self.end).values("resident")
        stays = stays_known_to(self.user, *CONSENT_ROLES).filter(room__unit__in=self.units, resident__in=lived_here)
        return {stay.resident_id: stay for stay in stays}

    @cached_property
    def care_units(self) -> list[Unit]:
        """An administrator without a care role sees no alert, score or observation."""
        cared_in = set(units_of(self.user, *CARE_ROLES))
        return [unit for unit in self.units if unit in cared_in]

    @cached_property
    def cared_for(self) -> list[int]:
        return [resident_id for resident_id, stay in self.stays.items() if stay.room.unit in self.care_units]

    def who(self, resident_id: int) -> str:
        return own_words(self.stays[resident_id].resident.name)

    def who_and_where(self, resident_id: int) -> str:
        stay = self.stays[resident_id]
        return f"{self.who(resident_id)}\n{own_words(stay.where)}, {own_words(stay.room.unit.name)}"

    def day(self, when: date | datetime) -> str:
        return format_date(when.astimezone(self.home.zone) if isinstance(when, datetime) else when, "j M Y")

    def time(self, moment: datetime) -> str:
        return format_date(moment.astimezone(self.home.zone), "j M Y, H:i")

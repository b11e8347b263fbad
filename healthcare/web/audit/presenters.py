"""The audit log as an administrator may see it. Names are looked up here, since the log holds none of a resident."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import runs_the_home
from healthcare.audit.models import Action, Entry
from healthcare.home.models import Unit
from healthcare.home.queries import among
from healthcare.residents.queries import stays_known_to
from healthcare.workflows import audit_details, audit_log

PAGE = 100


@dataclass(frozen=True)
class LogLine:
    entry: Entry
    who: str
    action: str
    detail: str
    about: str


@dataclass
class Log:
    viewer: User

    @cached_property
    def residents(self) -> dict[int, str]:
        """Those who share a name also get their room, and the number that the log knows them by."""
        stays = stays_known_to(self.viewer, Role.ADMINISTRATOR)
        known = list(stays.values_list("resident", "resident__name", "room__unit__name", "room__name"))
        bearers = Counter(name.casefold() for _id, name, _unit, _room in known)
        apart = _("%(name)s (%(unit)s, room %(room)s, resident %(id)d)")
        names = {
            each: apart % {"name": name, "unit": unit, "room": room, "id": each}
            if bearers[name.casefold()] > 1
            else name
            for each, name, unit, room in known
        }
        erased = audit_log.erasures_known_to(self.viewer).values_list("resident_id", flat=True)
        return names | {each: _("Erased resident %(id)d") % {"id": each} for each in erased if each}

    @cached_property
    def people(self) -> dict[int, str]:
        """Those who share a name also get their user name."""
        users = User.objects.all()
        if not runs_the_home(self.viewer):
            users = users.filter(pk__in=self._entries.values("user"))
        known = list(users.values_list("pk", "name", "username"))
        bearers = Counter(name.casefold() for _id, name, _username in known)
        return {
            each: f"{name} ({username})" if bearers[name.casefold()] > 1 else name for each, name, username in known
        }

    def search(
        self,
        *,
        resident: int | None,
        person: int | None,
        since: datetime | None,
        until: datetime | None,
        before: int | None,
        most: int,
    ) -> list[int]:
        """The ids of the newest entries. `resident` must be one of `residents`."""
        wanted = {"user": person, "at__gte": since, "at__lt": until, "pk__lt": before}
        given = {key: value for key, value in wanted.items() if value is not None}
        parts = audit_log.entries_about(resident) if resident else [self._entries]
        ids = {pk for part in parts for pk in part.filter(**given).order_by("-pk").values_list("pk", flat=True)[:most]}
        return sorted(ids)[-most:]

    def lines(self, ids: Collection[int]) -> list[LogLine]:
        """Newest first."""
        entries = Entry.objects.filter(pk__in=among(ids)).order_by("-pk")
        labels = dict(Action.choices)  # `get_action_display` would translate every one of them for each entry.
        in_words = {action: str(labels.get(action, action)) for action in {entry.action for entry in entries}}
        details = audit_log.details_in_words(entry.detail for entry in entries)
        return [
            LogLine(
                entry,
                self._who(entry),
                in_words[entry.action],
                audit_details.in_the_readers_language(entry.action, details[entry.detail]),
                self._about(entry),
            )
            for entry in entries
        ]

    def _who(self, entry: Entry) -> str:
        """A look at a unit that a resident has since left can be by someone who is not among `people`."""
        if entry.user_id is None:
            return _("The server")
        return self.people.get(entry.user_id) or self._staff[entry.user_id]

    def _about(self, entry: Entry) -> str:
        if entry.resident_id:
            return self.residents.get(entry.resident_id, "")
        if unit := self._units.get(entry.unit_id or 0):
            return _("Everyone in %(unit)s") % {"unit": unit}
        return ""

    @cached_property
    def _staff(self) -> dict[int, str]:
        return dict(User.objects.values_list("pk", "name"))

    @cached_property
    def _units(self) -> dict[int, str]:
        return dict(Unit.objects.values_list("pk", "name"))

    @cached_property
    def _entries(self) -> QuerySet[Entry]:
        return audit_log.entries_for(self.viewer)

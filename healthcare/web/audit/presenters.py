"""The audit log as an administrator may see it. Names are looked up here, since the log holds none of a resident."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import runs_the_home
from healthcare.audit.models import Action, Entry
from healthcare.residents.queries import audit_entries_for, stays_known_to

PAGE = 100


@dataclass(frozen=True)
class LogLine:
    entry: Entry
    action: str
    resident: str


@dataclass
class Log:
    viewer: User

    @cached_property
    def residents(self) -> dict[int, str]:
        known = stays_known_to(self.viewer, Role.ADMINISTRATOR).values_list("resident", "resident__name")
        erased = self._entries.filter(action=Action.ERASED).values_list("resident_id", flat=True)
        return dict(known) | {each: _("Erased resident %(id)d") % {"id": each} for each in erased if each}

    @cached_property
    def people(self) -> dict[int, str]:
        users = User.objects.all()
        if not runs_the_home(self.viewer):
            users = users.filter(pk__in=self._entries.values("user"))
        return dict(users.values_list("pk", "name"))

    def search(
        self, *, resident: int | None, person: int | None, until: datetime | None, before: int | None
    ) -> list[LogLine]:
        """A page of them, newest first."""
        wanted = {"resident_id": resident, "user": person, "at__lt": until, "pk__lt": before}
        found = self._entries.filter(**{key: value for key, value in wanted.items() if value is not None})
        entries = found.select_related("user").order_by("-pk")[:PAGE]
        labels = dict(Action.choices)  # `get_action_display` would translate every one of them for each entry.
        return [
            LogLine(entry, str(labels.get(entry.action, entry.action)), self.residents.get(entry.resident_id or 0, ""))
            for entry in entries
        ]

    @cached_property
    def _entries(self) -> QuerySet[Entry]:
        return audit_entries_for(self.viewer)

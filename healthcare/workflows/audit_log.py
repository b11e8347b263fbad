"""Reading the audit log, which holds only numbers: who may read what, and whom and what each number stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import runs_the_home, units_of
from healthcare.audit.models import Action, Entry
from healthcare.delivery.models import Target
from healthcare.home.models import Place, Room, Unit
from healthcare.residents.models import Stay
from healthcare.residents.queries import stays_known_to
from healthcare.sensors.models import Screen, Sensor

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_THINGS: dict[str, tuple["StrOrPromise", QuerySet[Any]]] = {
    "sensor": (_("sensor %(id)s"), Sensor.objects.filter(retired_at=None)),  # Nobody can rename a retired one.
    "screen": (_("wall screen %(id)s"), Screen.objects.all()),
    "target": (_("phone %(id)s"), Target.objects.all()),
    "unit": (_("unit no. %(id)s"), Unit.objects.all()),
    "room": (_("room no. %(id)s"), Room.objects.all()),
    "place": (_("place no. %(id)s"), Place.objects.all()),
}
_NUMBERED = re.compile(rf"\b({'|'.join(_THINGS)}) #([0-9]{{1,18}})\b")


def erasures_known_to(user: User) -> QuerySet[Entry]:
    erasures = Entry.objects.filter(action=Action.ERASED)
    if runs_the_home(user):
        return erasures
    return erasures.filter(Q(unit_id__in=units_of(user, Role.ADMINISTRATOR).values("pk")) | Q(user=user))


def entries_for(user: User) -> QuerySet[Entry]:
    """All of the log for an administrator of every unit. For others, what concerns their own units' residents."""
    if runs_the_home(user):
        return Entry.objects.all()
    return Entry.objects.filter(
        Q(resident_id__in=stays_known_to(user, Role.ADMINISTRATOR).values("resident"))
        | Q(resident_id__in=erasures_known_to(user).values("resident_id"))
        | Q(unit_id__in=units_of(user, Role.ADMINISTRATOR).values("pk"))
    )


def entries_about(resident_id: int) -> list[QuerySet[Entry]]:
    """Their own, and for each stay the looks at its unit. They are apart, so that each can be read off an index."""
    own = Entry.objects.filter(resident_id=resident_id)
    looks = Entry.objects.filter(resident_id=None)
    return [own, *(looks.filter(during) for during in _times_on_screens(resident_id, own))]


def details_in_words(details: Iterable[str]) -> dict[str, str]:
    """Each with the present names of the things that it numbers. What has been removed keeps only its number."""
    details, ids = set(details), defaultdict(set)
    for kind, number in _NUMBERED.findall(" ".join(details)):
        ids[kind].add(int(number))
    names = {kind: dict(_THINGS[kind][1].filter(pk__in=ids[kind]).values_list("pk", "name")) for kind in ids}

    def in_words(match: re.Match[str]) -> str:
        number = _THINGS[match[1]][0] % {"id": match[2]}
        name = names[match[1]].get(int(match[2]))
        return f"{name} ({number})" if name else number

    return {detail: _NUMBERED.sub(in_words, detail) for detail in details}


def _times_on_screens(resident_id: int, own: QuerySet[Entry]) -> Iterator[Q]:
    """A stay can be backdated, but screens showed it only from when it was recorded, and until its end was."""
    kinds = (Action.ADMITTED, Action.IMPORTED, Action.MOVED, Action.DISCHARGED)
    recorded = list(own.filter(action__in=kinds).order_by("pk").values_list("action", "at"))

    def when_recorded(moment: datetime, *actions: Action) -> datetime:
        return next((at for action, at in recorded if action in actions and at >= moment), moment)

    left_at = None
    stays = Stay.objects.filter(resident=resident_id).order_by("pk")
    for unit_id, starts_at, ends_at in stays.values_list("room__unit", "starts_at", "ends_at"):
        came_by = (Action.MOVED,) if starts_at == left_at else (Action.ADMITTED, Action.IMPORTED)
        during = Q(unit_id=unit_id, at__gte=when_recorded(starts_at, *came_by))
        yield during & Q(at__lte=when_recorded(ends_at, Action.MOVED, Action.DISCHARGED)) if ends_at else during
        left_at = ends_at

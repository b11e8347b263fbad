"""The main menu: the first few items that a person's roles give them, and the rest under "More"."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import CARE_ROLES, Role

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

FIT_ON_A_PHONE = 5


@dataclass(frozen=True)
class MenuItem:
    route: str
    label: "StrOrPromise"
    icon: str
    roles: Collection[Role]
    also: Collection[str] = ()
    """Routes on which it is the current one, besides those under its own address."""


ITEMS = (
    MenuItem("ward", _("Ward"), "ward", CARE_ROLES, also=["alert", "resident", "note-add", "note", "resting-face"]),
    MenuItem("handover", _("Handover"), "handover", CARE_ROLES),
    MenuItem("trends", _("Trends"), "chart", [Role.CLINICIAN], also=["unit-trends", "before-and-after", "change"]),
    MenuItem("residents", _("Residents"), "person", tuple(Role)),
    MenuItem("exports", _("Exports"), "download", [Role.CLINICIAN], also=["export-resident", "export-unit"]),
    MenuItem("pilot-report", _("Pilot report"), "bell", [Role.CLINICIAN]),
    MenuItem("sensors", _("Sensors"), "sensor", [Role.ADMINISTRATOR]),
    MenuItem("staff", _("Staff"), "people", [Role.ADMINISTRATOR]),
    MenuItem(
        "set-up",
        _("Set-up"),
        "settings",
        [Role.ADMINISTRATOR],
        also=["building", "unit", "unit-add", "rooms-add", "room"],
    ),
    MenuItem("home-sensitivity", _("Sensitivity"), "bell", [Role.ADMINISTRATOR]),
    MenuItem("pain-scales", _("Pain scales"), "pain", [Role.ADMINISTRATOR]),
    MenuItem("pilot", _("Pilot"), "eye", [Role.ADMINISTRATOR]),
    MenuItem("screens", _("Wall screens"), "screen", [Role.ADMINISTRATOR]),
    MenuItem("this-phone", _("This phone"), "phone", [Role.CAREGIVER]),
    MenuItem("targets", _("Phones"), "phone", [Role.ADMINISTRATOR]),
    MenuItem("faults", _("Faults"), "off", [Role.ADMINISTRATOR]),
    MenuItem("audit", _("Audit"), "list", [Role.ADMINISTRATOR]),
    MenuItem("papers", _("Papers"), "print", tuple(Role)),
)


@dataclass(frozen=True)
class Menu:
    first: list[MenuItem]
    more: list[MenuItem]
    current: MenuItem | None


def menu_for(roles: set[str], *, here: str | None, path: str) -> Menu:
    items = [item for item in ITEMS if not roles.isdisjoint(item.roles)]
    shown = len(items) if len(items) <= FIT_ON_A_PHONE else FIT_ON_A_PHONE - 1
    named = (item for item in items if here == item.route or here in item.also)
    above = (item for item in items if path.startswith(reverse(item.route)))
    current = next(chain(named, above), None)
    return Menu(items[:shown], items[shown:], current)

"""What a message says: a room and a link. It leaves the home, so it has no name and no health detail."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from healthcare.delivery.levels import Level
from healthcare.delivery.models import Delivery

WEBHOOK_VERSION = 1


@dataclass(frozen=True)
class Message:
    key: str
    title: str
    text: str
    link: str
    tag: str
    """On a phone, it replaces the last message with this tag."""
    data: dict[str, Any]
    """The rest of a webhook's body."""

    @property
    def body(self) -> str:
        return f"{self.text}\n{self.link}"


def message_for(delivery: Delivery) -> Message:
    """Worded as it is sent, so that a retry names the room that the resident is in by then."""
    data: dict[str, Any] = {"version": WEBHOOK_VERSION, "type": delivery.kind, "at": delivery.created_at.isoformat()}
    if alert := delivery.alert:
        room, path = alert.room, reverse("alert", args=[alert.pk])
        where, tag = f"{alert.where}, {room.unit}", f"alert-{alert.pk}"
        title, text = f"Mien: {where}", _about_an_alert(delivery.kind) % {"room": where}
        data |= {"alert": alert.pk, "room": room.name, "unit": room.unit.name}
        data |= {"level": Level(delivery.level).name.lower()} if delivery.level else {}
    elif recheck := delivery.recheck:
        where, path = f"{recheck.stay.where}, {recheck.stay.room.unit}", reverse("recheck", args=[recheck.pk])
        title, text = f"Mien: {where}", _("It is time to look in on %(room)s again.") % {"room": where}
        tag = f"recheck-{recheck.pk}"
    elif delivery.kind == Delivery.Kind.TEST:
        path, tag = reverse("test-alert", args=[delivery.key]), "test"
        title, text = _("Mien: test alert"), _("This is only a test. Open the link on this phone, and answer it.")
    else:
        title, text, path = _("Mien: something is not working"), delivery.text, reverse("faults")
        tag = f"fault-{delivery.key}"  # Each fault is told once, so a later message does not repeat this one.
    return Message(str(delivery.key), title, text, settings.PUBLIC_ADDRESS + path, tag, data)


def _about_an_alert(kind: str) -> str:
    return {
        Delivery.Kind.CALL: _("Please go to %(room)s."),
        Delivery.Kind.ANSWERED: _("Someone is going to %(room)s."),
        Delivery.Kind.HELD: _("Calls to %(room)s have stopped for now."),
        Delivery.Kind.CLOSED: _("The alert for %(room)s is closed."),
    }[Delivery.Kind(kind)]

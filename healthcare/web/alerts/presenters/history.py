"""All that happened to an alert, in order and in words."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.alerts.models import Alert, Event
from healthcare.delivery.models import Delivery


class HistoryLine(NamedTuple):
    at: datetime
    text: str


def history_of(alert: Alert) -> list[HistoryLine]:
    events = alert.events.select_related("by", "room").order_by("pk")
    return sorted([*map(_line, events), *_messages(alert)], key=lambda line: line.at)


def _line(event: Event) -> HistoryLine:
    words = {
        Event.Kind.OPENED: _("Opened for %(room)s"),
        Event.Kind.HELD_FOR_TRIAL: _("Silent trial: nobody was called"),
        Event.Kind.HELD_FOR_ABSENCE: _("Calls stopped: the resident is away, or has left"),
        Event.Kind.CALLED: _("Called %(level)s (%(on_duty)s on duty)"),
        Event.Kind.ANSWERED: _("%(name)s said “I'm going”"),
        Event.Kind.TAKEN_BACK: _("%(name)s could not go after all"),
        Event.Kind.SILENCED: _("Silenced by %(name)s until %(until)s"),
        Event.Kind.SILENCE_ENDED: _("%(name)s ended the silence"),
        Event.Kind.MOVED: _("Moved to %(room)s"),
        Event.Kind.CLOSED: _("%(name)s closed it"),
        Event.Kind.STRUCK_OUT: _("%(name)s struck it out"),
    }
    facts = {"room": event.room, "name": event.by, "level": event.get_level_display(), "on_duty": event.on_duty}
    until = event.until and f"{timezone.localtime(event.until):%H:%M}"
    return HistoryLine(event.at, words[Event.Kind(event.kind)] % (facts | {"until": until}))


def _messages(alert: Alert) -> Iterator[HistoryLine]:
    for call in alert.deliveries.filter(kind=Delivery.Kind.CALL).order_by("pk"):
        if call.sent_at:
            words = _("Sent to %(name)s")
        else:
            words = _("Still trying to reach %(name)s") if call.due_at else _("Not sent to %(name)s")
        yield HistoryLine(call.sent_at or call.created_at, words % {"name": call.target_name})

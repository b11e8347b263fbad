"""Since when a resident has been as they are, said no more exactly than Mien knows it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import starmap, takewhile

from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.alerts.rules import RULE
from healthcare.home.formats import format_date
from healthcare.timeline.recent import Counts
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, floor
from healthcare.timeline.words import duration
from healthcare.web.badge import Badge
from healthcare.web.residents.presenters.consent import ConsentStatus
from healthcare.web.sensors.presenters.fleet import LONG_COMPANY, SILENT
from healthcare.web.ward.presenters import state

HALF_SEEN = QUARTER_HOUR // SLOT // 2


@dataclass(frozen=True, kw_only=True)
class RecentHistory:
    quarter_hours: Sequence[Counts]
    """The last few, oldest first."""
    with_an_episode: Collection[int]
    """Their positions. A burst of grimaces takes little of its time, but must not show as calm."""
    distressed_since: datetime | None
    last_read_at: datetime | None
    """Within the strip, for a face that is not in view now."""
    silent_since: datetime | None
    company_since: datetime | None

    @cached_property
    def strip(self) -> Sequence[str]:
        tones = starmap(state.tone_of, self.quarter_hours)
        if not self.with_an_episode:
            return tuple(tones)
        return tuple(
            "warning" if tone == "good" and at in self.with_an_episode else tone for at, tone in enumerate(tones)
        )


def since_when(badge: Badge, consent_status: ConsentStatus, past: RecentHistory) -> str:
    now = consent_status.now

    def at(words: str, time: datetime) -> str:
        return words % {"time": moment(time, now)}

    if (away := consent_status.absence) and away.expected_back_at:
        return at(_("Since %(time)s"), away.starts_at) + " · " + at(_("Expected back %(time)s"), away.expected_back_at)
    if (pause := consent_status.pause) and pause.ends_at:
        return at(_("Since %(time)s"), pause.starts_at) + " · " + at(_("Until %(time)s"), pause.ends_at)
    if badge is state.DISTRESSED and past.distressed_since:
        return at(_("Since %(time)s"), past.distressed_since)
    if badge is SILENT and past.silent_since:
        return at(_("Since %(time)s"), past.silent_since)
    if badge is LONG_COMPANY and past.company_since:
        return at(_("Since %(time)s"), past.company_since)
    if badge is state.SETTLED or badge is state.SOME_SIGNS:
        return _since_the_strip_changed(badge.tone, past, now)
    if past.last_read_at:
        return at(_("Last seen %(time)s"), past.last_read_at)
    if badge.tone == "unseen" and badge is not state.JUST_SEEN:
        return _("Not seen for %(span)s or more") % {"span": duration(len(past.strip) * QUARTER_HOUR)}
    return ""


def _since_the_strip_changed(tone: str, past: RecentHistory, now: datetime) -> str:
    """The run of quarter-hours of this tone. One that was mostly a gap ends it, unless it is still under way."""
    earlier = (
        past.strip[at] if past.quarter_hours[at][0] >= HALF_SEEN else "unseen"
        for at in reversed(range(len(past.strip) - 1))
    )
    run = len(list(takewhile(tone.__eq__, earlier))) if past.strip[-1] in (tone, "unseen") else 0
    if run == len(past.strip) - 1:
        return _("For %(span)s or more") % {"span": duration(len(past.strip) * QUARTER_HOUR)}
    if run:
        return _("Since about %(time)s") % {"time": moment(floor(now, QUARTER_HOUR) - run * QUARTER_HOUR, now)}
    return _("In the last %(span)s") % {"span": duration(RULE.looks_back)}


def moment(time: datetime, now: datetime) -> str:
    """The local time, with its date unless that is today's."""
    zone = timezone.get_current_timezone()
    local = time.astimezone(zone)
    return f"{local:%H:%M}" if local.date() == now.astimezone(zone).date() else format_date(local, "j M, H:i")

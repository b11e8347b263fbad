"""Applies the rule to what was observed: episodes for any time, and an alert only for now."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, Min, Q, Sum
from django.utils import timezone

from healthcare.accounts.models import User
from healthcare.alerts import episodes, services
from healthcare.alerts.bar import said_about
from healthcare.alerts.evidence import GRIMACES_OVER, Window
from healthcare.alerts.models import Alert, Episode, Outcome
from healthcare.alerts.replay import onset
from healthcare.alerts.rules import RULE, LastAlert, Rule, bar_at, is_held, is_sustained, looks_like_pain, should_alert
from healthcare.alerts.sensitivity import rule_for, trial_until
from healthcare.home.queries import the_home
from healthcare.residents.services import lock
from healthcare.timeline.models import Day, Observation
from healthcare.timeline.rules import SLOT, floor
from recognition.reading import Status

USUAL_OVER = timedelta(weeks=4)
USUAL_NEEDS = timedelta(hours=8)


class Counts(NamedTuple):
    """Of the minutes that the rule weighs."""

    readable: int = 0
    negative: int = 0
    first_negative_at: datetime | None = None


def observed(observations: Collection[Observation]) -> None:
    """After they are stored, under their residents' locks. Calm ones cost one query in all."""
    counted = [each for each in observations if each.status == Status.READ and each.calibrated]
    negative = [each for each in counted if each.negative]
    company = [each for each in observations if each.status == Status.SEVERAL_PEOPLE]  # It may replace a reading.
    changed = {(each.resident_id, each.slot) for each in (*negative, *company, *_within_episodes(counted))}
    near_an_episode = set()
    for (resident_id, _), together in groupby(sorted(changed), lambda each: (each[0], floor(each[1], episodes.REACH))):
        slots = [slot for _, slot in together]
        if episodes.recount(resident_id, slots[0], slots[-1]):
            near_an_episode.add(resident_id)
    for resident_id in sorted(near_an_episode.intersection(each.resident_id for each in negative)):
        open_if_due(resident_id)


@transaction.atomic
def open_if_due(resident_id: int) -> Alert | None:
    """The rule looks back from now, so a backlog from hours ago calls nobody."""
    lock(resident_id)
    now, rule = timezone.now(), rule_for(resident_id)
    readings, said = episodes.readings_of(resident_id, now - GRIMACES_OVER, now), said_about(resident_id, now, now)
    window = readings.window(now, bar_at(now, said, rule))
    if not should_alert(now, window, _last_alert(resident_id, now, rule), said, rule):
        return None
    began = onset(readings, now, window, rule)
    episode = (
        Episode.objects.filter(resident=resident_id, ends_at__gte=began, starts_at__lte=now).order_by("ends_at").last()
    )
    return services.open_alert(
        resident_id,
        distressed_since=episode.starts_at if episode else began,
        readable=window.readable,
        negative=window.negative,
        like_pain=looks_like_pain(window),
        grimaces=0 if is_held(window, rule) else len(window.grimaces_at),
        usual_share=_usual_share(resident_id, now),
        trial=trial_until(now) is not None,
    )


def strike_out_unfounded(resident_id: int, start: datetime, end: datetime, *, by: User) -> None:
    """After a span's observations are deleted: episodes and alerts that rested on them no longer count."""
    episodes.strike_out(resident_id, start, end)
    rule = rule_for(resident_id)
    for alert in Alert.objects.filter(resident=resident_id, judged_at__range=(start, end + GRIMACES_OVER)):
        left = _window_at(resident_id, alert.judged_at, rule)
        lost_some = left.negative < alert.negative or len(left.grimaces_at) < alert.grimaces
        if lost_some and not is_sustained(left, rule):
            services.strike_out(alert, by=by)


def windows(resident_ids: Collection[int], now: datetime) -> defaultdict[int, Counts]:
    """By resident id. The database counts them, which is quicker for a whole ward."""
    only = Q(negative=True)
    recent = episodes.readable(resident_ids, now - RULE.looks_back, now).values_list("resident")
    counts = recent.annotate(read=Count("pk"), distressed=Count("pk", filter=only), first=Min("slot", filter=only))
    return defaultdict(Counts, {resident_id: Counts(*window) for resident_id, *window in counts})


def _within_episodes(observations: Collection[Observation]) -> list[Observation]:
    """A calm observation that comes late can shorten an episode, or undo it."""
    if not observations:
        return []
    slots = [each.slot for each in observations]
    near = episodes.overlapping({each.resident_id for each in observations}, min(slots), max(slots) + GRIMACES_OVER)
    spans = list(near.values_list("resident", "starts_at", "ends_at"))
    return [
        each
        for each in observations
        if any(whose == each.resident_id and start - GRIMACES_OVER <= each.slot <= end for whose, start, end in spans)
    ]


def _window_at(resident_id: int, moment: datetime, rule: Rule) -> Window:
    readings = episodes.readings_of(resident_id, moment - GRIMACES_OVER, moment)
    return readings.window(moment, bar_at(moment, said_about(resident_id, moment, moment), rule))


def _last_alert(resident_id: int, now: datetime, rule: Rule) -> LastAlert | None:
    """Only one that may still keep things quiet. One from the future, after the clock was set back, does not."""
    lately = Q(closed_at__range=(now - rule.quiet_after_no_distress, now)) | Q(closed_at=None)
    alerts = Alert.objects.filter(lately, resident=resident_id, struck_out=False)
    last = alerts.order_by(F("closed_at").asc(nulls_last=True)).last()
    if last is None or last.closed_at is None:
        return None
    if last.outcome != Outcome.NO_DISTRESS:
        return LastAlert(last.closed_at)
    return LastAlert(last.closed_at, found_calm=_window_at(resident_id, last.judged_at, rule))


def _usual_share(resident_id: int, now: datetime) -> float | None:
    """Over the weeks before today. None until enough of them was read."""
    today = now.astimezone(the_home().zone).date()
    days = Day.objects.filter(resident=resident_id, date__gte=today - USUAL_OVER, date__lt=today)
    total = days.aggregate(read=Sum("readable", default=0), distressed=Sum("negative", default=0))
    return total["distressed"] / total["read"] if total["read"] * SLOT >= USUAL_NEEDS else None

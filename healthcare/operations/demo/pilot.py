"""The simulated home's pilot, which is under way. Mien catches and misses at about the rates of the alert benchmark."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta, tzinfo
from random import Random

from healthcare.accounts.models import User
from healthcare.care import findings, sampling
from healthcare.care.models import Answer, Finding, Pilot, Sign, SpotCheck
from healthcare.care.sampling import USUAL_CHECKS_A_SHIFT, Recent, Round
from healthcare.care.sight import MINUTES_BEFORE, Sight, is_in_view
from healthcare.operations.demo.cast import Character
from healthcare.operations.demo.history import Life
from healthcare.residents.models import Resident, Stay
from healthcare.timeline.recent import quarter_counts
from healthcare.timeline.rules import QUARTER_HOUR, floor

WEEKS_SO_FAR, WEEKS = 5, 12
EPISODES_A_WEEK, FALSE_ALERTS_A_WEEK = 5, 0.48
CAUGHT, MISSED_IN_VIEW = 0.34, 0.05
"""Shares of all episodes. The rest are out of view."""
NOTICED, DECLINED = 0.3, 0.15
LASTS = 2 * QUARTER_HOUR
LOOKS_IN_AFTER = timedelta(minutes=4)
IN_VIEW_HOURS = {"chair": (9, 10, 11, 14, 15, 16, 19), "bed": range(24)}


Misses = dict[datetime, bool]
"""One resident's episodes that raised no alert: when each began, and whether it was in view."""


def add_episodes(character: Character, life: Life) -> Misses:
    """Before the life is stored, so that the charts agree with the report."""
    chance, misses = Random(character.name), Misses()
    days = [day for day in range(1, 7 * WEEKS_SO_FAR) if day not in character.in_hospital_days_ago]

    def sometime(hours: Sequence[int]) -> datetime:
        return life.at(chance.choice(days), chance.choice(hours)) + chance.randrange(4) * QUARTER_HOUR

    for _ in range(EPISODES_A_WEEK * WEEKS_SO_FAR):
        fate = 1 if character.often_elsewhere and chance.random() < 0.7 else chance.random()
        in_view = fate < CAUGHT + MISSED_IN_VIEW
        start = sometime(IN_VIEW_HOURS[character.place] if in_view else range(24))
        if life.is_free(start) and fate < CAUGHT:
            life.episodes.append(start)
        elif life.is_free(start):
            misses[start] = in_view
            life.in_view |= dict.fromkeys((start - QUARTER_HOUR, start, start + QUARTER_HOUR), in_view)
    for _ in range(WEEKS_SO_FAR):
        if chance.random() < FALSE_ALERTS_A_WEEK and life.is_free(start := sometime(IN_VIEW_HOURS[character.place])):
            life.episodes.append(start)
            life.false_alerts.add(start)
    life.episodes.sort()
    return misses


def run_so_far(misses: dict[Resident, Misses], caregiver: User, now: datetime, zone: tzinfo) -> None:
    chance, start = Random(0), floor(now - timedelta(weeks=WEEKS_SO_FAR), QUARTER_HOUR)
    pilot = Pilot.objects.create(
        starts_at=start,
        ends_at=start + timedelta(weeks=WEEKS),
        checks_by_day=USUAL_CHECKS_A_SHIFT,
        checks_by_night=USUAL_CHECKS_A_SHIFT,
    )
    Finding.objects.bulk_create(
        Finding(
            resident=resident, at=began + QUARTER_HOUR, sign=chance.choice(list(Sign)), by=caregiver, sight=_sight(seen)
        )
        for resident, own in misses.items()
        for began, seen in own.items()
        if chance.random() < NOTICED
    )
    by_id = {resident.pk: own for resident, own in misses.items()}
    SpotCheck.objects.bulk_create(_spot_checks(pilot, by_id, caregiver, now, zone))
    findings.follow_pain_notes()


def _spot_checks(
    pilot: Pilot, misses: dict[int, Misses], caregiver: User, now: datetime, zone: tzinfo
) -> Iterator[SpotCheck]:
    """The latest round is left to the scheduler, so that a request soon shows on the ward."""
    chance, start = Random(1), pilot.starts_at
    quarters = quarter_counts(list(misses), start, (now - start) // QUARTER_HOUR + 1)
    units = dict(Stay.objects.current().values_list("resident", "room__unit"))

    def recent(resident_id: int, at: datetime) -> Recent:
        counts = quarters[resident_id][(at - start) // QUARTER_HOUR]
        return Recent(*(round(slots * (MINUTES_BEFORE / QUARTER_HOUR)) for slots in counts))

    def check(unit_id: int, this_round: Round, at: datetime) -> SpotCheck:
        candidates = {each: recent(each, at) for each in units if units[each] == unit_id}
        choice = sampling.choose(candidates, this_round, chance)
        asked = SpotCheck(
            pilot=pilot,
            unit_id=unit_id,
            asked_at=at,
            at_night=this_round.at_night,
            answered_at=at + LOOKS_IN_AFTER,
            **choice._asdict(),
        )
        if chance.random() < DECLINED:
            asked.answer = Answer.DECLINED
            return asked
        calm = Answer.ASLEEP if this_round.at_night else Answer.CALM
        is_distressed = any(began <= at < began + LASTS for began in misses[choice.resident_id])
        asked.answer = Answer.DISTRESSED if is_distressed else calm
        asked.by, asked.sight = caregiver, _sight(is_in_view(candidates[choice.resident_id].read))
        return asked

    for unit_id in sorted(set(units.values())):
        for this_round, at in sampling.rounds_between(start, now, pilot.budget, zone, str(unit_id)):
            if this_round.starts_at + this_round.lasts + LOOKS_IN_AFTER < now:
                yield check(unit_id, this_round, at)


def _sight(in_view: bool) -> Sight:
    return Sight.IN_VIEW if in_view else Sight.OUT_OF_VIEW

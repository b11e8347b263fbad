"""When a spot check is asked for, and of whom. The server, the demo and the pilot benchmark all choose with this."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, time, timedelta, tzinfo
from random import Random
from typing import NamedTuple

from healthcare.care.sight import is_in_view

SHIFT_HOURS = 8
NIGHT_FROM, NIGHT_TO = 22, 6
ASKS_FOR = timedelta(minutes=20)
USUAL_CHECKS_A_SHIFT, MOST_CHECKS_A_SHIFT = 4, 8
HOUR = timedelta(hours=1)

CALM_ODDS, UNSEEN_ODDS, SIGNS_ODDS = 1, 2, 8
"""Distress that nobody knows of is rarest where Mien sees calm. Everyone has some chance, so no miss can hide."""
SIGNS_FROM_SLOTS, SIGNS_FROM_SHARE = 6, 0.25


class Budget(NamedTuple):
    """Spot checks for one unit in one shift."""

    by_day: int
    by_night: int


class Round(NamedTuple):
    """A shift is cut into as many equal rounds as it has spot checks, and each round asks once."""

    shift_starts_at: datetime
    at_night: bool
    checks_a_shift: int
    starts_at: datetime
    lasts: timedelta

    def due_at(self, seed: str) -> datetime:
        """Any moment of the round is as likely as another, and the same seed always gives the same one."""
        return self.starts_at + self.lasts * Random(f"{seed} {self.starts_at.timestamp()}").random()


class Recent(NamedTuple):
    """The slots of a resident's last minutes in which the face was read, and those in which it was negative."""

    read: int
    negative: int


class Choice(NamedTuple):
    resident_id: int
    stands_for_hours: float
    """Of residents' time: the round's length, over the chance that this resident had."""


def is_night(moment: datetime, zone: tzinfo) -> bool:
    return not NIGHT_TO <= moment.astimezone(zone).hour < NIGHT_FROM


def round_at(moment: datetime, budget: Budget, zone: tzinfo) -> Round | None:
    """None in a shift that has no spot checks. Shifts follow the wall clock, so a night can last 7 hours or 9."""
    at_night = is_night(moment, zone)
    if not (checks := budget.by_night if at_night else budget.by_day):
        return None
    on_the_wall = moment.astimezone(zone)
    since_morning = (on_the_wall.hour - NIGHT_TO) % 24
    first = datetime.combine(on_the_wall.date(), time(on_the_wall.hour), zone) - since_morning % SHIFT_HOURS * HOUR
    start, end = first.astimezone(UTC), (first + SHIFT_HOURS * HOUR).astimezone(UTC)
    lasts = (end - start) / checks
    return Round(start, at_night, checks, start + min((moment - start) // lasts, checks - 1) * lasts, lasts)


def rounds_between(
    start: datetime, end: datetime, budget: Budget, zone: tzinfo, seed: str
) -> Iterator[tuple[Round, datetime]]:
    """For a simulated pilot: each round that asks in this span, with when it does."""
    moment = start
    while moment < end:
        this_round = round_at(moment, budget, zone)
        if this_round and start <= (due_at := this_round.due_at(seed)) < end:
            yield this_round, due_at
        moment = this_round.starts_at + this_round.lasts + timedelta(seconds=1) if this_round else moment + HOUR


def choose(candidates: Mapping[int, Recent], this_round: Round, chance: Random) -> Choice:
    """One of these residents, by id."""
    odds = {resident_id: _odds(recent) for resident_id, recent in candidates.items()}
    [chosen] = chance.choices(list(odds), list(odds.values()))
    return Choice(chosen, this_round.lasts / HOUR * sum(odds.values()) / odds[chosen])


def _odds(recent: Recent) -> int:
    if recent.negative >= max(SIGNS_FROM_SLOTS, SIGNS_FROM_SHARE * recent.read):
        return SIGNS_ODDS
    return CALM_ODDS if is_in_view(recent.read) else UNSEEN_ODDS

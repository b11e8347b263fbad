"""A resident's invented past: a daily routine, a temperament, and chance."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from itertools import cycle

import numpy as np

from healthcare.alerts.rules import RULE
from healthcare.operations.demo.cast import Character
from healthcare.operations.demo.eyelids import Eyelids
from healthcare.timeline.invented import invented_reading
from healthcare.timeline.models import NoteKind
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, Tally, floor
from recognition.models import load_model
from recognition.reading import EXPRESSIONS, Reading, Reason, Status

MODEL = load_model(None).version
"""That of the live clips. Under another name, the first of them would end everyone's usual range."""
SLOTS = QUARTER_HOUR // SLOT
SHORT_OF_THE_RULE_BY = 2
DECLINE_LASTS = timedelta(days=24)
EPISODES_APART = timedelta(hours=3)
SETTLED_FOR = timedelta(minutes=30)
"""Everyone has been calm this long, so that chance never adds an alert to the one that is meant."""

MEALS = {8, 12, 17}
AWAKE = range(7, 21)
GAPS = {
    Status.NO_FACE: Reading(status=Status.NO_FACE, model=MODEL),
    Status.SEVERAL_PEOPLE: Reading(status=Status.SEVERAL_PEOPLE, model=MODEL),
    Status.UNREADABLE: Reading(status=Status.UNREADABLE, reason=Reason.TURNED_AWAY, model=MODEL),
}
READINGS: dict[str, Reading] = {status.value: reading for status, reading in GAPS.items()} | {
    name: invented_reading(name, 0.75 if name in ("sad", "anger") else 0.9, model=MODEL) for name in EXPRESSIONS
}
EVERYDAY_NOTES = (
    (NoteKind.VISIT, 14, "Family came for tea"),
    (NoteKind.ACTIVITY, 10, "Singing in the lounge"),
    (NoteKind.ACTIVITY, 15, "A turn round the garden"),
    (NoteKind.MEAL, 12, "Ate about half of lunch"),
    (NoteKind.VISIT, 11, "The hairdresser"),
)
"""With the hour of each."""


class Life:
    def __init__(self, character: Character, zone: tzinfo, now: datetime) -> None:
        self._character = character
        self._zone = zone
        self._now = now
        self._chance = np.random.default_rng(list(character.name.encode()))
        self._cheer, self._gloom = self._chance.uniform(0.06, 0.25), self._chance.uniform(0.02, 0.06)
        self._days = self._chance.lognormal(sigma=0.2, size=character.days_here + 2).tolist()
        self._eyelids = Eyelids(character, zone, now)
        self.episodes = sorted(self._episodes())
        """The quarter-hours of distress that raised an alert."""
        self.false_alerts: set[datetime] = set()
        """Those of them at which staff saw none."""
        self.in_view: dict[datetime, bool] = {}
        """Quarter-hours in which that is not left to chance."""

    def at(self, days_ago: int, hour: int) -> datetime:
        day = (self._now - timedelta(days=days_ago)).astimezone(self._zone)
        return floor(day.replace(hour=hour, minute=0), QUARTER_HOUR)

    def is_free(self, quarter_hour: datetime) -> bool:
        """Whether an episode could start then: not near another, nor in the hours that the last shift tells of."""
        return all(abs(quarter_hour - other) > EPISODES_APART for other in (*self.episodes, *self.in_view, self._now))

    def away(self) -> tuple[datetime, datetime] | None:
        days_ago = self._character.in_hospital_days_ago
        return (self.at(days_ago[-1], 11), self.at(days_ago[0], 15)) if days_ago else None

    def notes(self) -> Iterator[tuple[datetime, NoteKind, str]]:
        character = self._character
        everyday = cycle(EVERYDAY_NOTES)
        for days_ago in range(1, character.days_here):
            if days_ago not in character.in_hospital_days_ago and self._chance.random() < 0.25:
                kind, hour, text = next(everyday)
                yield self.at(days_ago, hour), kind, text
        if (treated := character.treated_days_ago) and character.sedated:
            yield self.at(treated, 12), NoteKind.MEDICATION, "A new medicine was started for her restless evenings"
        elif treated:
            yield self.at(treated + 2, 17), NoteKind.PAIN, "Winces when she stands up in the evening"
            yield self.at(treated, 12), NoteKind.MEDICATION, "Regular paracetamol started for hip pain"
        if fitted := character.dentures_days_ago:
            yield self.at(fitted, 10), NoteKind.VISIT, "The dentist fitted new upper dentures"
        if character.declining:
            yield self.at(4, 9), NoteKind.PAIN, "Holds her side when she is turned"

    def tally(self, quarter_hour: datetime) -> Tally:
        counts = self._counts(quarter_hour)
        gaps = Counter({name: counts.pop(name) for name in list(counts) if name in GAPS})
        negative = sum(count for name, count in counts.items() if READINGS[name].is_negative)
        tally = Tally(expressions=counts, gaps=gaps, models=Counter({MODEL: counts.total()}), negative=negative)
        return self._eyelids.counted(tally, quarter_hour)

    def readings(self, quarter_hour: datetime) -> Iterator[tuple[datetime, Reading]]:
        """What is negative comes in one stretch. Scattered, it would be a grimace that keeps returning."""
        names = self._chance.permutation(list(self._counts(quarter_hour).elements()))
        for slot, name in enumerate(sorted(names, key=lambda name: not READINGS[name].is_negative)):
            yield quarter_hour + slot * SLOT, self._eyelids.seen(READINGS[name], quarter_hour)

    def _episodes(self) -> Iterator[datetime]:
        character = self._character
        days = range(
            2 + (character.treated_days_ago or 0),
            DECLINE_LASTS.days // 2 if character.declining else character.days_here,
        )
        count = len(days) // 6 if character.restless_evenings else 3 if character.declining else 1
        at_home = [days_ago for days_ago in days if days_ago not in character.in_hospital_days_ago]
        for days_ago in self._chance.choice(at_home, count, replace=False).tolist():
            yield self.at(days_ago, 18) + int(self._chance.integers(8)) * QUARTER_HOUR

    def _counts(self, quarter_hour: datetime) -> Counter[str]:
        shares = self._shares(quarter_hour)
        drawn = self._chance.multinomial(SLOTS, list(shares.values()))
        return Counter({name: count for name, count in zip(shares, drawn.tolist(), strict=True) if count})

    def _shares(self, moment: datetime) -> dict[str, float]:
        if moment in self.episodes:
            return {"pain": 0.4, "sad": 0.4, "neutral": 0.1, Status.UNREADABLE.value: 0.1}
        hour = moment.astimezone(self._zone).hour
        if not self.in_view.get(moment, self._chance.random() >= self._elsewhere(hour)):
            return {Status.NO_FACE.value: 1}
        company = 0.6 if hour in AWAKE and self._chance.random() < 0.12 else 0
        turned = (1 - company) * self._chance.uniform(0.05, 0.25 if hour in AWAKE else 0.7)
        negative = min(0.4, self._negative(moment, hour) * self._chance.lognormal(sigma=0.4))
        happy = self._cheer * self._chance.uniform(0.2, 1.8) if hour in AWAKE else 0
        mood = {"sad": 0.5 * negative, "anger": 0.2 * negative, "pain": 0.3 * negative, "happy": happy}
        mood |= {"surprise": 0.01, "neutral": 0.99 - negative - happy}
        gaps = {Status.SEVERAL_PEOPLE.value: company, Status.UNREADABLE.value: turned}
        return gaps | {name: share * (1 - company - turned) for name, share in mood.items()}

    def _elsewhere(self, hour: int) -> float:
        if self._character.place == "bed":
            return 0.3 if hour in AWAKE else 0.02
        return 1 if hour not in AWAKE else 0.8 if hour in MEALS else 0.1

    def _negative(self, moment: datetime, hour: int) -> float:
        character, ago = self._character, self._now - moment
        if ago < SETTLED_FOR:
            return self._gloom
        evening = 0.22 if character.restless_evenings and 16 <= hour < 20 else 0
        if ago.days < (character.treated_days_ago or 0):
            evening /= 5
        decline = 0.18 * max(0, 1 - ago / DECLINE_LASTS) if character.declining else 0
        sunken_mouth = 0.06 if character.dentures_days_ago and ago.days >= character.dentures_days_ago else 0
        return float(self._days[ago.days] * (self._gloom + evening + decline + sunken_mouth))


def nearly_an_alert(now: datetime) -> Iterator[tuple[datetime, Reading]]:
    """The rule's whole window: out of the room, then back and looking in pain for not quite long enough."""
    for slots_ago in range(1, RULE.looks_back // SLOT + 1):
        is_back = slots_ago <= RULE.min_negative - SHORT_OF_THE_RULE_BY
        yield now - slots_ago * SLOT, READINGS["pain" if is_back else Status.NO_FACE]

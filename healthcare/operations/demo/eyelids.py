"""When a resident's eyes are closed: at night, after lunch, and for much of the day once they are sedated."""

from dataclasses import replace
from datetime import datetime, tzinfo
from random import Random

from healthcare.operations.demo.cast import Character
from healthcare.timeline.rules import DAYTIME, Tally
from recognition.reading import Eyes, Reading

READ = 0.75
"""The share of faces whose eyes are clear."""
AT_NIGHT, IN_A_NAP, AWAKE, SEDATED = 0.9, 0.45, 0.12, 0.3
NAP = (13, 14)


class Eyelids:
    def __init__(self, character: Character, zone: tzinfo, now: datetime) -> None:
        self._character, self._zone, self._now = character, zone, now
        self._chance = Random(character.name)
        self._days = [self._chance.lognormvariate(0, 0.15) for _ in range(character.days_here + 2)]

    def counted(self, tally: Tally, quarter_hour: datetime) -> Tally:
        tally.eyes_read = round(READ * tally.readable)
        tally.eyes_closed = round(self._closed(quarter_hour) * tally.eyes_read)
        return tally

    def seen(self, reading: Reading, quarter_hour: datetime) -> Reading:
        if not reading.expression or self._chance.random() > READ:
            return reading
        return replace(reading, eyes=Eyes.CLOSED if self._chance.random() < self._closed(quarter_hour) else Eyes.OPEN)

    def _closed(self, moment: datetime) -> float:
        character, hour, days_ago = self._character, moment.astimezone(self._zone).hour, (self._now - moment).days
        if hour not in DAYTIME:
            return AT_NIGHT
        is_sedated = character.sedated and days_ago < (character.treated_days_ago or 0)
        return min(1, self._days[days_ago] * ((IN_A_NAP if hour in NAP else AWAKE) + SEDATED * is_sedated))

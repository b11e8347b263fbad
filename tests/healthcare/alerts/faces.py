"""Faces of any strength, which the story's scripted model does not give."""

from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from healthcare.alerts import deciding
from healthcare.timeline.rules import SLOT
from healthcare.timeline.services import observation_of, store
from recognition.reading import Reading, Status
from tests.healthcare.story import reading_of


def reading_at(distress, kind="sad"):
    if 0.35 < distress < 0.7:
        return Reading(status=Status.UNREADABLE, reason="uncertain", distress=distress, calibrated=True, model="m-1")
    return replace(reading_of(kind if distress > 0.5 else "neutral"), distress=distress)


def has_looked(person, *pattern, kind="sad", **duration):
    """One probability of distress for each slot, repeated to fill the time."""
    now, slots = timezone.now(), range(timedelta(**duration) // SLOT)
    readings = [reading_at(each, kind) for each in pattern]
    store(seen := [observation_of(person.pk, None, now + (n + 1) * SLOT, readings[n % len(pattern)]) for n in slots])
    person.ward.wait(**duration)
    deciding.observed(seen)

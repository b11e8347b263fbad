from datetime import timedelta

from django.utils import timezone

from healthcare.care import findings, pilots, tasks
from healthcare.care.models import Sign, SpotCheck
from healthcare.care.sampling import Budget


def starts_a_pilot(ward, *, by_day=4, by_night=4):
    last_day = timezone.localdate() + timedelta(weeks=12)
    return pilots.plan(Budget(by_day, by_night), last_day=last_day, by=ward.administrator.user)


def finds(ward, person):
    return findings.record(person.resident, Sign.CRYING, by=ward.caregiver.user)


def round_ends(ward, *people):
    """The story starts at 10:00, when a round of two hours does. By its last moment, the request is due."""
    ward.wait(hours=1, minutes=58)
    for person in people:
        person.shows("neutral", seconds=10)
    ward.wait(seconds=119.999 - 10 * len(people))
    before = set(SpotCheck.objects.all())
    tasks.sweep()
    tasks.sweep()
    ward.wait(milliseconds=1)
    return list(set(SpotCheck.objects.all()) - before)

"""All that this app reads of observations."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Count, Q

from healthcare.care.sampling import Recent
from healthcare.care.sight import LONGEST_VISIT, MINUTES_BEFORE, Sight, entered_at, is_in_view
from healthcare.home.queries import among
from healthcare.residents.consent import refusal_for
from healthcare.residents.models import Resident
from healthcare.residents.rules import NOT_AGREED, Refusal
from healthcare.timeline.models import Observation, QuarterHour
from healthcare.timeline.queries import observations
from recognition.reading import Status

MONITORED_WITHIN = timedelta(days=1)
_READ = Q(calibrated=True) & (Q(status=Status.READ) | Q(distress__isnull=False))


def minutes_before(resident_ids: Collection[int], moment: datetime) -> dict[int, Recent]:
    """By resident id. Those of whom no sensor reported anything are left out."""
    recent = Observation.objects.filter(resident__in=among(resident_ids), slot__range=(moment - MINUTES_BEFORE, moment))
    counts = recent.values_list("resident").annotate(
        read=Count("pk", filter=_READ), distressed=Count("pk", filter=_READ & Q(negative=True))
    )
    return {resident_id: Recent(read, negative) for resident_id, read, negative in counts}


def sight_of(resident: Resident, recorded_at: datetime) -> Sight:
    """Whether Mien could have seen what staff recorded for this moment."""
    visit = observations(resident.pk, recorded_at - LONGEST_VISIT, recorded_at).filter(status=Status.SEVERAL_PEOPLE)
    entered = entered_at(recorded_at, visit.values_list("slot", flat=True))
    if is_in_view(minutes_before([resident.pk], entered).get(resident.pk, Recent(0, 0)).read):
        return Sight.IN_VIEW
    lately = QuarterHour.objects.filter(resident=resident, starts_at__range=(entered - MONITORED_WITHIN, recorded_at))
    is_monitored = lately.exists() and refusal_for(resident, recorded_at) not in (*NOT_AGREED, Refusal.AWAY)
    return Sight.OUT_OF_VIEW if is_monitored else Sight.NOT_MONITORED

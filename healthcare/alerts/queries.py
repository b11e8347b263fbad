from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from django.db.models import Count, Min, Q, QuerySet

from healthcare.accounts.models import CARE_ROLES, User
from healthcare.alerts.models import Alert
from healthcare.alerts.rules import RULE, Window
from healthcare.residents.queries import stays_known_to
from healthcare.timeline.models import Observation
from recognition.reading import NEGATIVE, Status


def alerts_for(user: User) -> QuerySet[Alert]:
    """Those of discharged residents too, so that one left open can still be closed."""
    alerts = Alert.objects.filter(resident__in=stays_known_to(user, *CARE_ROLES).values("resident"))
    return alerts.select_related("resident", "room__unit", "answered_by", "closed_by")


def windows(resident_ids: Collection[int], now: datetime) -> defaultdict[int, Window]:
    """What was captured in the rule's last minutes, by resident id, whatever order it arrived in."""
    negative = Q(expression__in=NEGATIVE)
    counts = (
        Observation.objects.filter(resident__in=resident_ids, slot__gt=now - RULE.looks_back, slot__lte=now)
        .filter(status=Status.READ, calibrated=True)
        .values_list("resident")
        .annotate(readable=Count("pk"), negative=Count("pk", filter=negative), first=Min("slot", filter=negative))
    )
    return defaultdict(Window, {resident_id: Window(*window) for resident_id, *window in counts})

"""What an installation has stored."""

from datetime import UTC, datetime
from uuid import UUID

from django.db import connection
from django.db.models import Max

from healthcare.alerts.models import Alert
from healthcare.ingest.models import Receipt, Upload
from healthcare.timeline.models import Observation
from healthcare.timeline.rules import SLOT, floor
from recognition.reading import Status


def nothing_waits() -> bool:
    return not Upload.objects.exists()


def clips_stored(residents: list[int]) -> int:
    """Observations that a model made of a clip. The reports of gaps, and clips given up on, name no model."""
    return Observation.objects.filter(resident__in=residents).exclude(model="").exclude(status=Status.ERROR).count()


def reports_observed(residents: list[int]) -> list[UUID]:
    """The id of each accepted report in whose 10 s a model has made an observation of that resident."""
    by_a_model = Observation.objects.exclude(model="").exclude(status=Status.ERROR)
    slots = set(by_a_model.values_list("resident", "slot"))
    receipts = Receipt.objects.filter(resident__in=residents).values_list("report_id", "resident", "captured_at")
    return [report_id for report_id, resident_id, at in receipts if (resident_id, floor(at, SLOT)) in slots]


def clips_read(residents: list[int]) -> int:
    return Observation.objects.filter(resident__in=residents, status=Status.READ).count()


def alerted() -> list[int]:
    return list(Alert.objects.values_list("resident", flat=True))


def observed_after(observation_id: int) -> list[tuple[int, int, datetime]]:
    """The id, resident and slot of each later observation."""
    return list(Observation.objects.filter(pk__gt=observation_id).values_list("pk", "resident", "slot"))


def errors_after(observation_id: int) -> int:
    return Observation.objects.filter(pk__gt=observation_id, status=Status.ERROR).count()


def latest_observation_id() -> int:
    return Observation.objects.aggregate(latest=Max("pk"))["latest"] or 0


def received(residents: list[int]) -> list[tuple[int, datetime, datetime]]:
    """The resident, slot and time of arrival of each accepted report."""
    receipts = Receipt.objects.filter(resident__in=residents).values_list("resident", "captured_at", "received_at")
    return [(resident_id, floor(captured_at, SLOT), at) for resident_id, captured_at, at in receipts]


def latest_receipt_id() -> int:
    return Receipt.objects.aggregate(latest=Max("pk"))["latest"] or 0


def has_read_one(after_receipt_id: int, *captured_between: float) -> bool:
    """The times are Unix times."""
    span = [datetime.fromtimestamp(each, UTC) for each in captured_between]
    return Receipt.objects.filter(pk__gt=after_receipt_id, captured_at__range=span).exists()


def reconnect() -> None:
    connection.close()

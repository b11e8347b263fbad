"""Prometheus metrics. Each is read from the database when asked for, so every web process gives the same."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Min, QuerySet, Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from healthcare.alerts.models import Alert
from healthcare.delivery.models import Delivery, Target
from healthcare.faults import liveness
from healthcare.faults.models import Fault, FaultKind
from healthcare.ingest.models import Upload
from healthcare.residents.models import Stay
from healthcare.residents.queries import consents_held
from healthcare.sensors.queries import contact_counts
from healthcare.timeline.models import Observation
from recognition.reading import Status

RECENT = timedelta(minutes=5)


def token() -> str:
    return salted_hmac("metrics", "token", algorithm="sha256").hexdigest()


@login_not_required
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token()}"):
        detail = "Send `Authorization: Bearer TOKEN`, with the token that `mien metrics_token` prints."
        return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(_OfTheHome()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _OfTheHome(Collector):
    def collect(self) -> Iterator[Metric]:
        now = timezone.now()
        for family in (_clips, _queues, _deliveries, _faults):
            yield from family(now)


def _clips(now: datetime) -> Iterator[Metric]:
    staying = Stay.objects.current().values("resident")  # Observations are indexed by resident first.
    recent = Observation.objects.filter(resident__in=staying, slot__gte=now - RECENT)
    by_status = dict.fromkeys(Status, 0) | _counts(recent, "status")
    yield _gauge("recent_observations", "Clips and gaps that were captured in the last 5 minutes.", "status", by_status)
    in_hand = Upload.objects.filter(claimed_until__gt=now).count()
    unread = {"waiting": Upload.objects.filter(claimed_until__lte=now).count(), "being_read": in_hand}
    yield _gauge("clips", "Clips that have been acknowledged and not yet read.", "status", unread)
    sensors = dict(zip(("in_contact", "silent"), contact_counts(now), strict=True))
    yield _gauge("sensors", "Paired sensors.", "state", sensors)


def _queues(now: datetime) -> Iterator[Metric]:
    oldest = {
        "clips": Upload.objects.aggregate(at=Min("received_at"))["at"],
        "deliveries": Delivery.objects.waiting().aggregate(at=Min("created_at"))["at"],
    }
    waits = {queue: (now - (at or now)).total_seconds() for queue, at in oldest.items()}
    yield _gauge("queue_age_seconds", "How long the oldest has waited.", "queue", waits)
    pulses = {queue: age.total_seconds() for queue, age in liveness.ages(now).items()}
    yield _gauge("pulse_age_seconds", "Since a scheduled task last ran on the queue.", "queue", pulses)


def _deliveries(now: datetime) -> Iterator[Metric]:
    failures = CounterMetricFamily("mien_delivery_failures", "Attempts to send that failed.", labels=["channel"])
    for channel, count in Target.objects.values_list("channel").annotate(Sum("failures")):
        failures.add_metric([channel], count)
    yield failures
    for name, meaning, rows in (
        ("deliveries_waiting", "Messages that are still to be sent.", Delivery.objects.waiting()),
        ("targets_failing", "Targets whose latest attempt failed.", Target.objects.failing()),
        ("alerts_open", "Alerts that nobody has closed.", Alert.objects.filter(closed_at=None)),
        ("consents_held", "Consents to review since a restore.", consents_held()),
    ):
        yield GaugeMetricFamily(f"mien_{name}", meaning, rows.count())


def _faults(now: datetime) -> Iterator[Metric]:
    by_kind = dict.fromkeys(FaultKind.values, 0) | _counts(Fault.objects.current(), "kind")
    yield _gauge("faults", "Current faults.", "kind", by_kind)


def _counts(rows: QuerySet[Observation] | QuerySet[Fault], by: str) -> dict[str, int]:
    return dict(rows.order_by().values_list(by).annotate(Count("pk")))


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"mien_{name}", meaning, labels=[label])
    for which, value in values.items():
        gauge.add_metric([str(which)], value)
    return gauge

"""Which camera a sensor has. A face that is read against a resting face from another may read as the opposite."""

from datetime import timedelta
from math import isclose

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from devices import wire
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.residents.queries import occupants_of
from healthcare.residents.resting import erase_if_taken_between
from healthcare.residents.services import lock
from healthcare.sensors.models import Placement, Sensor

SAME_WITHIN = 0.02
"""The sample face reads alike with a focal length that is 3% off, and not with one that is 6% off."""
NEW_AT_A_PLACE_FOR = timedelta(days=1)


def note_camera(sensor: Sensor, report: wire.Report) -> None:
    """It costs no query unless there is news."""
    if not report.health.feed:
        # Release 0.1.0 shows its camera only in its clips. A replay of this version always says that it is one.
        if report.layout and (sensor.replays_files or not (sensor.feed or sensor.focal_px)):
            Sensor.objects.filter(pk=sensor.pk).update(feed="", focal_px=report.layout.fx, depth_scale_mm=None)
        return
    told = report.health.model_dump(include=set(wire.Camera.model_fields))
    if report.health.feed is wire.Feed.REPLAY and not told["focal_px"] and sensor.feed in ("", wire.Feed.REPLAY):
        told = {"feed": told["feed"]}  # It has not read a file yet, or its files describe themselves.
    if any(getattr(sensor, name) != value for name, value in told.items()):
        _record(sensor.pk, told, report.health)


def is_another_camera(before: Sensor, now: wire.Camera) -> bool:
    """A RealSense is known by its serial number, and any other camera by how it is described."""
    if before.feed and (before.feed, before.serial) != (now.feed, now.serial):
        return True
    if not (before.focal_px and now.focal_px):
        return False
    if not before.depth_scale_mm:  # Then it was a clip's focal length, and a clip may be shrunk by a whole factor.
        factor = max(1, round(now.focal_px / before.focal_px))
        return not isclose(factor * before.focal_px, now.focal_px, rel_tol=SAME_WITHIN)
    pairs = (before.focal_px, now.focal_px), (before.depth_scale_mm, now.depth_scale_mm or 1)
    return not all(isclose(*pair, rel_tol=SAME_WITHIN) for pair in pairs)


@transaction.atomic
def _record(sensor_id: int, told: dict[str, object], camera: wire.Camera) -> None:
    sensor = Sensor.objects.select_for_update(no_key=True).get(pk=sensor_id)
    Sensor.objects.filter(pk=sensor_id).update(**told)
    if not (placement := Placement.objects.current().filter(sensor=sensor).select_related("place").first()):
        return
    before, until = sensor, timezone.now()
    if not (sensor.feed or sensor.focal_px) and (ended := _taken_over_by(placement)) and ended.ends_at:
        before, until = ended.sensor, ended.ends_at
    if not is_another_camera(before, camera):
        return
    Sensor.objects.filter(pk=sensor_id).update(camera_changed_at=until)
    resident = occupants_of([placement.place]).get(placement.place_id)
    if resident:
        lock(resident.pk)
        # A face from before there was a sensor here is another place's, such as the chair's when this is the bed.
        first = Placement.objects.filter(Q(place=placement.place) | Q(sensor=before)).earliest("starts_at")
        erase_if_taken_between(resident, first.starts_at, until)
    audit.record(None, Action.CHANGED_CAMERA, resident.pk if resident else None, detail=audit.numbered(sensor))


def _taken_over_by(placement: Placement) -> Placement | None:
    """Sensors that changed rooms long ago first tell their cameras when release 0.1.0 is updated. That is no news."""
    ended = Placement.objects.filter(place=placement.place, ends_at__isnull=False).order_by("ends_at").last()
    is_new = timezone.now() - placement.starts_at < NEW_AT_A_PLACE_FOR
    return ended if ended and (is_new or ended.sensor.retired_at) else None

"""How each resident is now, in a number of queries that does not grow with the residents."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from healthcare.alerts.deciding import windows
from healthcare.alerts.models import Episode
from healthcare.alerts.rules import RULE
from healthcare.home.compiled import compiled
from healthcare.residents.models import Stay
from healthcare.residents.queries import latest_calibrations, resting_face_dates
from healthcare.residents.resting import state_at
from healthcare.sensors.queries import sensors_by_stay
from healthcare.timeline.recent import best_status_since, last_read, quarter_counts
from healthcare.timeline.rules import QUARTER_HOUR, floor
from healthcare.web.badge import Badge
from healthcare.web.residents.presenters.consent import ConsentStatus, consent_statuses
from healthcare.web.residents.presenters.resting_face import NEWS_FOR
from healthcare.web.sensors.presenters.fleet import trouble_with
from healthcare.web.ward.presenters.since import RecentHistory, since_when
from healthcare.web.ward.presenters.state import RIGHT_NOW, Facts, state_of
from recognition.reading import Status

STRIP_QUARTER_HOURS = 16


@dataclass(frozen=True)
class Tile:
    consent_status: ConsentStatus
    state: Badge
    past: RecentHistory
    resting_face_taken_at: datetime | None

    @property
    def stay(self) -> Stay:
        return self.consent_status.stay

    @property
    def since(self) -> str:
        return since_when(self.state, self.consent_status, self.past)

    @property
    def is_monitored(self) -> bool:
        return self.state.tone != "off"

    @property
    def can_raise_an_alert(self) -> bool:
        return self.is_monitored and self.resting_face_taken_at is not None


def tiles_for(stays: Sequence[Stay], now: datetime) -> list[Tile]:
    ids = [stay.resident_id for stay in stays]
    sensors = sensors_by_stay(stays)
    statuses = best_status_since(ids, now - RIGHT_NOW)
    recent = windows(ids, now)
    episodes = dict(_episodes_since(ids, now - RULE.looks_back))
    resting_faces = resting_face_dates(ids)
    calibrations = latest_calibrations(ids, now - NEWS_FOR)
    starts = [floor(now, QUARTER_HOUR) - ago * QUARTER_HOUR for ago in reversed(range(STRIP_QUARTER_HOURS))]
    quarters = quarter_counts(ids, starts[0])
    last_seen = last_read({each: max(seen) for each, seen in quarters.items() if statuses.get(each) != Status.READ})

    def tile(consent_status: ConsentStatus) -> Tile:
        stay, resident_id = consent_status.stay, consent_status.stay.resident_id
        facts = Facts(
            refusal=consent_status.state if consent_status.refusal else None,
            sensors=[trouble_with(sensor, now) for sensor in sensors[stay.pk]],
            status=statuses.get(resident_id),
            window=recent[resident_id],
            has_resting_face=resident_id in resting_faces,
            calibration=state_at(calibrations[resident_id], now) if resident_id in calibrations else None,
        )
        past = RecentHistory(
            quarter_hours=list(map(quarters[resident_id].get, starts)),
            distressed_since=episodes.get(resident_id, facts.window.first_negative_at),
            last_read_at=last_seen.get(resident_id),
            silent_since=min(filter(None, (sensor.last_contact_at for sensor in sensors[stay.pk])), default=None),
        )
        return Tile(consent_status, state_of(facts), past, resting_faces.get(resident_id))

    return [tile(consent_status) for consent_status in consent_statuses(stays, now)]


@compiled
def _episodes_since(resident_ids: list[int], since: datetime) -> QuerySet[Episode, tuple[int, datetime]]:
    episodes = Episode.objects.filter(resident__in=resident_ids, ends_at__gt=since)
    return episodes.order_by("starts_at").values_list("resident", "starts_at")

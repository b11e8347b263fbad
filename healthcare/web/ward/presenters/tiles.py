"""How each resident is now, in a number of queries that does not grow with the residents."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from healthcare.alerts.deciding import windows
from healthcare.alerts.queries import latest_episode_starts
from healthcare.alerts.rules import RULE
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
from healthcare.web.ward.presenters.state import DISTRESSED, RIGHT_NOW, Facts, state_of
from recognition.reading import Status

STRIP_QUARTER_HOURS = 16


@dataclass(frozen=True)
class CurrentState:
    consent_status: ConsentStatus
    facts: Facts
    state: Badge
    resting_face_taken_at: datetime | None
    silent_since: datetime | None

    @property
    def stay(self) -> Stay:
        return self.consent_status.stay

    @property
    def is_monitored(self) -> bool:
        return self.state.tone != "off"

    @property
    def can_raise_an_alert(self) -> bool:
        return self.is_monitored and self.resting_face_taken_at is not None


@dataclass(frozen=True)
class Tile(CurrentState):
    """With the last few hours."""

    past: RecentHistory

    @property
    def since(self) -> str:
        return since_when(self.state, self.consent_status, self.past)


def current_states(stays: Sequence[Stay], now: datetime) -> list[CurrentState]:
    ids = [stay.resident_id for stay in stays]
    sensors = sensors_by_stay(stays)
    statuses = best_status_since(ids, now - RIGHT_NOW, now)
    recent = windows(ids, now)
    resting_faces = resting_face_dates(ids)
    calibrations = latest_calibrations(ids, now - NEWS_FOR)

    def current(consent_status: ConsentStatus) -> CurrentState:
        stay, resident_id = consent_status.stay, consent_status.stay.resident_id
        facts = Facts(
            refusal=consent_status.state if consent_status.refusal else None,
            sensors=[trouble_with(sensor, now) for sensor in sensors[stay.pk]],
            status=statuses.get(resident_id),
            window=recent[resident_id],
            has_resting_face=resident_id in resting_faces,
            calibration=state_at(calibrations[resident_id], now) if resident_id in calibrations else None,
        )
        silent_since = min(filter(None, (sensor.last_contact_at for sensor in sensors[stay.pk])), default=None)
        return CurrentState(consent_status, facts, state_of(facts), resting_faces.get(resident_id), silent_since)

    return [current(consent_status) for consent_status in consent_statuses(stays, now)]


def tiles_for(stays: Sequence[Stay], now: datetime) -> list[Tile]:
    states = {each.stay.resident_id: each for each in current_states(stays, now)}
    distressed = [resident_id for resident_id, each in states.items() if each.state is DISTRESSED]
    episodes = latest_episode_starts(distressed, now - RULE.looks_back) if distressed else {}
    first = floor(now, QUARTER_HOUR) - (STRIP_QUARTER_HOURS - 1) * QUARTER_HOUR
    quarters = quarter_counts(list(states), first, STRIP_QUARTER_HOURS)
    last_seen = last_read(
        {
            resident_id: first + read[-1] * QUARTER_HOUR
            for resident_id, each in states.items()
            if each.facts.status != Status.READ
            and (read := [at for at, (readable, _negative) in enumerate(quarters[resident_id]) if readable])
        }
    )

    def tile(resident_id: int, current: CurrentState) -> Tile:
        past = RecentHistory(
            quarter_hours=quarters[resident_id],
            distressed_since=episodes.get(resident_id, current.facts.window.first_negative_at),
            last_read_at=last_seen.get(resident_id),
            silent_since=current.silent_since,
        )
        return Tile(**vars(current), past=past)

    return [tile(*each) for each in states.items()]

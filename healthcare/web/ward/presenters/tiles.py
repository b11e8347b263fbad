"""How each resident is now, in a number of queries that does not grow with the residents."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from healthcare.alerts.deciding import windows
from healthcare.alerts.queries import episodes_between
from healthcare.alerts.rules import RULE
from healthcare.home.models import Place
from healthcare.residents.models import Stay
from healthcare.residents.queries import latest_calibrations, resting_face_dates
from healthcare.residents.resting import state_at
from healthcare.sensors.models import Sensor
from healthcare.sensors.queries import sensors_by_stay
from healthcare.timeline.recent import best_status_between, last_read, quarter_counts
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, floor
from healthcare.web.badge import Badge
from healthcare.web.residents.presenters.consent import ConsentStatus, consent_statuses
from healthcare.web.residents.presenters.resting_face import NEWS_FOR
from healthcare.web.sensors.presenters.equipment import noting_a_replay
from healthcare.web.sensors.presenters.fleet import trouble_with
from healthcare.web.ward.presenters.since import RecentHistory, since_when
from healthcare.web.ward.presenters.state import RIGHT_NOW, STILL_GOING_FOR, Facts, state_of
from recognition.reading import Status

STRIP_QUARTER_HOURS = 16


@dataclass(frozen=True)
class CurrentState:
    consent_status: ConsentStatus
    facts: Facts
    state: Badge
    resting_face_taken_at: datetime | None
    silent_since: datetime | None
    episodes: Sequence[tuple[datetime, datetime]]
    """The start and end of those that reach into the strip, in order."""
    sensors: Sequence[Sensor]

    @property
    def watches_the_bed(self) -> bool:
        return any(sensor.place_kind == Place.Kind.BED for sensor in self.sensors)

    @property
    def only_in_the_chair(self) -> bool:
        """Nobody should take a chair's sensor for cover at night."""
        return bool(self.sensors) and not self.watches_the_bed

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
        return noting_a_replay(self.sensors, since_when(self.state, self.consent_status, self.past))


def current_states(stays: Sequence[Stay], now: datetime) -> list[CurrentState]:
    ids = [stay.resident_id for stay in stays]
    sensors = sensors_by_stay(stays)
    statuses = best_status_between(ids, now - RIGHT_NOW, now)
    recent = windows(ids, now)
    episodes = defaultdict(list)
    lately = episodes_between(ids, _strip_starts_at(now), now).filter(ends_at__lte=now + SLOT).order_by("ends_at")
    for resident_id, starts_at, ends_at in lately.values_list("resident", "starts_at", "ends_at"):
        episodes[resident_id].append((starts_at, ends_at))
    resting_faces = resting_face_dates(ids)
    calibrations = latest_calibrations(ids, now - NEWS_FOR)

    def current(consent_status: ConsentStatus) -> CurrentState:
        stay, resident_id = consent_status.stay, consent_status.stay.resident_id
        facts = Facts(
            refusal=consent_status.state if consent_status.refusal else None,
            sensors=[trouble_with(sensor, now) for sensor in sensors[stay.pk]],
            status=statuses.get(resident_id),
            window=recent[resident_id],
            in_an_episode=any(ends_at > now - STILL_GOING_FOR for _, ends_at in episodes[resident_id]),
            has_resting_face=resident_id in resting_faces,
            calibration=state_at(calibrations[resident_id], now) if resident_id in calibrations else None,
        )
        silent_since = min(filter(None, (sensor.last_contact_at for sensor in sensors[stay.pk])), default=None)
        taken_at = resting_faces.get(resident_id)
        return CurrentState(
            consent_status, facts, state_of(facts), taken_at, silent_since, episodes[resident_id], sensors[stay.pk]
        )

    return [current(consent_status) for consent_status in consent_statuses(stays, now)]


def tiles_for(stays: Sequence[Stay], now: datetime) -> list[Tile]:
    states = {each.stay.resident_id: each for each in current_states(stays, now)}
    first = _strip_starts_at(now)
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
        latest = [starts_at for starts_at, ends_at in current.episodes if ends_at > now - RULE.looks_back]
        past = RecentHistory(
            quarter_hours=quarters[resident_id],
            with_an_episode={
                at
                for starts_at, ends_at in current.episodes
                for at in range(max(0, (starts_at - first) // QUARTER_HOUR), (ends_at - first) // QUARTER_HOUR + 1)
            },
            distressed_since=latest[-1] if latest else current.facts.window.first_negative_at,
            last_read_at=last_seen.get(resident_id),
            silent_since=current.silent_since,
            company_since=min(filter(None, (each.company_since for each in current.sensors)), default=None),
        )
        return Tile(**vars(current), past=past)

    return [tile(*each) for each in states.items()]


def _strip_starts_at(now: datetime) -> datetime:
    return floor(now, QUARTER_HOUR) - (STRIP_QUARTER_HOURS - 1) * QUARTER_HOUR

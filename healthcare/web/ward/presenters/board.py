"""The ward's tiles as HTML. Many screens ask for them every few seconds, so little is worked out twice."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar, cast

from django.core.cache import cache
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from healthcare.home.models import Unit
from healthcare.web.badge import Badge
from healthcare.web.residents.presenters.consent import Tap
from healthcare.web.ward.presenters.tiles import Tile

T = TypeVar("T")

SHARED_FOR_S = 4
"""Less than the 5 s between a screen's polls, so that no screen is sent something older than what it shows."""


@dataclass(frozen=True)
class Board:
    html: SafeString
    residents: int
    monitored: int


def shared_between_screens(build: Callable[[], T], *alike_in: object) -> T:
    """Screens that poll for the same thing within moments get one answer. Alerts are never part of it."""
    key = hashlib.sha256(repr((get_language(), alike_in)).encode()).hexdigest()
    return cast(T, cache.get_or_set(f"screens:{key}", build, SHARED_FOR_S))


def board_of(tiles: Sequence[Tile], *, alerted: Collection[int]) -> Board:
    """Each resident is in one group. Those who are simply monitored are by unit."""
    groups: defaultdict[str, list[SafeString]] = defaultdict(list)
    units: defaultdict[Unit, list[SafeString]] = defaultdict(list)
    language = get_language()
    for tile in tiles:
        group = _group_of(tile, alerted)
        html = _render(_Shown.of(tile, _PAGES.get(group, "resident")), language)
        (groups[group] if group else units[tile.stay.room.unit]).append(html)
    html = render_to_string("ward/board.html", {**groups, "units": list(units.items())})
    return Board(html, len(tiles), sum(tile.can_raise_an_alert for tile in tiles))


_PAGES = {"expected_back": "stay-and-consent", "provisional": "resting-face"}


def _group_of(tile: Tile, alerted: Collection[int]) -> str:
    if tile.state.tone == "alarm" and tile.stay.resident_id not in alerted:
        return "worth_a_look"  # Too briefly yet for an alert, out of sight, or soon after one was closed.
    if tile.consent_status.is_expected_back:
        return "expected_back"
    if not tile.is_monitored:
        return "not_monitored"
    return "" if tile.can_raise_an_alert else "provisional"


class _Shown(NamedTuple):
    """All that a tile's HTML depends on."""

    id: str
    name: str
    room: str
    unit: str
    page: str
    badge: Badge
    since: str
    strip: Sequence[str]
    tap: Tap | None

    @classmethod
    def of(cls, tile: Tile, page: str) -> "_Shown":
        stay, strip = tile.stay, tile.past.strip
        where = stay.resident.name, str(stay.room), stay.room.unit.name
        says_something = tile.can_raise_an_alert or set(strip) != {"unseen"}
        return cls(
            str(stay.resident_id),
            *where,
            page,
            tile.state,
            tile.since,
            strip if says_something else (),
            tile.consent_status.tap,
        )


@lru_cache(maxsize=2048)
def _render(tile: _Shown, language: str) -> SafeString:
    strip = SafeString("".join(f'<i class="{tone}"></i>' for tone in tile.strip))
    return render_to_string("ward/tile.html", tile._asdict() | {"strip": strip})

"""The ward's tiles in their groups."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from healthcare.home.models import Room, Unit
from healthcare.web.badge import Badge
from healthcare.web.residents.presenters.consent import Tap
from healthcare.web.ward.presenters.tiles import Tile

_OPENS = {"expected_back": "stay-and-consent", "provisional": "resting-face"}
"""The page that a tile in each group leads to, if that is not the resident's timeline."""


class _TileContent(NamedTuple):
    id: str
    name: str
    room: str
    unit: str
    page: str
    is_brief: bool
    state: Badge
    since: str
    strip: Sequence[str]
    tap: Tap | None


@dataclass(frozen=True)
class Board:
    groups: dict[str, list[SafeString]]
    units: list[tuple[Unit, list[SafeString]]]
    """Those who are simply monitored."""
    residents: int
    monitored: int


def board_of(tiles: Sequence[Tile], *, alerted: Collection[int]) -> Board:
    """Each resident is in one group."""
    groups: defaultdict[str, list[SafeString]] = defaultdict(list)
    units: defaultdict[Unit, list[SafeString]] = defaultdict(list)
    language = get_language()
    for tile in tiles:
        group = _group_of(tile, alerted)
        html = _render(_content_of(tile, group), language)
        (groups[group] if group else units[tile.stay.room.unit]).append(html)
    return Board(dict(groups), list(units.items()), len(tiles), sum(tile.can_raise_an_alert for tile in tiles))


def _group_of(tile: Tile, alerted: Collection[int]) -> str:
    if tile.state.tone == "alarm" and tile.stay.resident_id not in alerted:
        return "worth_a_look"  # Too briefly yet for an alert, out of sight, or soon after one was closed.
    if tile.consent_status.is_expected_back:
        return "expected_back"
    if not tile.is_monitored:
        return "not_monitored"
    return "" if tile.can_raise_an_alert else "provisional"


def _content_of(tile: Tile, group: str) -> _TileContent:
    stay, room = tile.stay, tile.stay.room
    says_something = tile.can_raise_an_alert or set(tile.past.strip) != {"unseen"}
    return _TileContent(
        id=str(stay.resident_id),
        name=stay.resident.name,
        room=room.name,
        unit=room.unit.name,
        page=_OPENS.get(group, "resident"),
        is_brief=tile.state.tone not in ("alarm", "warning") and group != "expected_back",
        state=tile.state,
        since=tile.since,
        strip=tile.past.strip if says_something else (),
        tap=tile.consent_status.tap,
    )


@lru_cache(maxsize=2048)
def _render(content: _TileContent, language: str) -> SafeString:
    """Few tiles change between polls. The template is given nothing else, so a remembered one is never stale."""
    strip = SafeString("".join(f'<i class="{tone}"></i>' for tone in content.strip))
    return render_to_string("ward/tile.html", content._asdict() | {"room": Room(name=content.room), "strip": strip})

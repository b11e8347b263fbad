"""The ward's tiles in their groups. Every screen asks every few seconds, so each tile is plain text, ready to print."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from django.utils.safestring import SafeString

from healthcare.home.models import Unit
from healthcare.web.addresses import address_by_id
from healthcare.web.badge import Badge
from healthcare.web.residents.presenters.consent import Tap
from healthcare.web.ward.presenters.tiles import Tile

_OPENS = {"expected_back": "stay-and-consent", "provisional": "resting-face"}
"""The page that a tile in each group leads to, if that is not the resident's timeline."""


class ShownTile(NamedTuple):
    id: str
    name: str
    where: str
    state: Badge
    since: str
    strip: SafeString
    url: str
    note_url: str
    tap: Tap | None
    tap_url: str


@dataclass(frozen=True)
class Board:
    groups: dict[str, list[ShownTile]]
    units: list[tuple[Unit, list[ShownTile]]]
    """Those who are simply monitored."""
    residents: int
    monitored: int


def board_of(tiles: Sequence[Tile], *, alerted: Collection[int]) -> Board:
    """Each resident is in one group."""
    groups: defaultdict[str, list[ShownTile]] = defaultdict(list)
    units: defaultdict[Unit, list[ShownTile]] = defaultdict(list)
    address = cache(address_by_id)
    for tile in tiles:
        stay, group, tap = tile.stay, _group_of(tile, alerted), tile.consent_status.tap
        shown = ShownTile(
            id=str(stay.resident_id),
            name=stay.resident.name,
            where=f"{stay.room} · {stay.room.unit}",
            state=tile.state,
            since=tile.since,
            strip=_strip_of(tile),
            url=address(_OPENS.get(group, "resident"))(stay.resident_id),
            note_url=address("note-add")(stay.resident_id),
            tap=tap,
            tap_url=address(tap.route)(stay.resident_id) if tap else "",
        )
        (groups[group] if group else units[stay.room.unit]).append(shown)
    return Board(dict(groups), list(units.items()), len(tiles), sum(tile.can_raise_an_alert for tile in tiles))


def _group_of(tile: Tile, alerted: Collection[int]) -> str:
    if tile.state.tone == "alarm" and tile.stay.resident_id not in alerted:
        return "worth_a_look"  # Too briefly yet for an alert, out of sight, or soon after one was closed.
    if tile.consent_status.is_expected_back:
        return "expected_back"
    if not tile.is_monitored:
        return "not_monitored"
    return "" if tile.can_raise_an_alert else "provisional"


def _strip_of(tile: Tile) -> SafeString:
    says_something = tile.can_raise_an_alert or set(tile.past.strip) != {"unseen"}
    return SafeString("".join([f'<i class="{tone}"></i>' for tone in tile.past.strip]) if says_something else "")

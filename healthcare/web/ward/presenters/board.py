"""The ward's tiles in their groups."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from healthcare.home.models import Room, Unit
from healthcare.web.badge import Badge
from healthcare.web.residents.presenters.consent import Tap
from healthcare.web.tags import badge
from healthcare.web.ward.presenters.tiles import Tile

_OPENS = {"expected_back": "stay-and-consent", "provisional": "resting-face"}
"""The page that a tile in each group leads to, if that is not the resident's timeline."""
_ANY_ID = "987654321987654321"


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
        html = _render(tile, group, language)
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


def _render(tile: Tile, group: str, language: str | None) -> SafeString:
    stay, state = tile.stay, tile.state
    strip = tile.past.strip if tile.can_raise_an_alert or set(tile.past.strip) != {"unseen"} else ()
    is_brief = state.tone not in ("alarm", "warning") and group != "expected_back"
    page = _OPENS.get(group, "resident")
    blank = _blank(page, is_brief, bool(strip), tile.only_in_the_chair, tile.consent_status.tap, language)
    room = _room(stay.room.name, stay.bed, language)
    texts = {"name": stay.resident.name, "room": room, "unit": stay.room.unit.name, "since": tile.since}
    filled = {name: escape(text) for name, text in texts.items()}
    return SafeString(blank.format(id=stay.resident_id, badge=_badge(state, language), strip=_bars(strip), **filled))


@cache
def _blank(
    page: str, is_brief: bool, has_strip: bool, only_in_the_chair: bool, tap: Tap | None, language: str | None
) -> str:
    """A kind of tile, as a format string. To render the template for each of 200 residents would take 90 ms."""
    context = {name: f"[[{name}]]" for name in ("name", "room", "unit", "badge", "since")} | {
        "id": _ANY_ID,
        "strip": "[[strip]]" if has_strip else "",
        "page": page,
        "is_brief": is_brief,
        "only_in_the_chair": only_in_the_chair,
        "tap": tap,
    }
    html = render_to_string("ward/tile.html", context).replace("{", "{{").replace("}", "}}")
    return re.sub(r"\[\[(\w+)]]", r"{\1}", html).replace(_ANY_ID, "{id}")


@lru_cache(maxsize=2048)
def _room(name: str, bed: str, language: str | None) -> str:
    return Room(name=name).with_bed(bed)


@lru_cache(maxsize=256)
def _badge(state: Badge, language: str | None) -> str:
    return badge(state)


@lru_cache(maxsize=1024)
def _bars(strip: Sequence[str]) -> str:
    return "".join(f'<i class="{tone}"></i>' for tone in strip)

"""The placement check in a terminal."""

from collections.abc import Iterator

from devices import placement, wire
from devices.sources import Source
from devices.uplink import Uplink
from devices.wire import Advice, Edge, Finding, Mounting
from devices.zone import within
from recognition.errors import InputError
from recognition.faces.finder import Finder
from recognition.faces.quality import MAX_ROUGHNESS_MM

ADVICE = {
    Advice.GOOD: "Well placed. Nothing needs moving.",
    Advice.NO_DEPTH: "It measures almost nothing. Uncover the sensor, or widen the watched zone.",
    Advice.NOBODY: "Nobody is in view. Have someone sit or lie at the place, and point the sensor at them.",
    Advice.SEVERAL_PEOPLE: "Several people are in view. Step aside, or limit the watched zone on the sensor's page.",
    Advice.FACE_HIDDEN: "It sees a head but no face. Move the sensor to where the person looks.",
    Advice.MOVE_BACK: "Too near. Move the sensor back.",
    Advice.MOVE_CLOSER: "Too far. Move the sensor closer.",
    Advice.MOVE_LEFT: "Move the sensor to your left, as you face the person.",
    Advice.MOVE_RIGHT: "Move the sensor to your right, as you face the person.",
    Advice.MOVE_UP: "Move the sensor up, towards the person's forehead.",
    Advice.MOVE_DOWN: "Move the sensor down, towards the person's chin.",
    Advice.AIM: "The head is near the top, the bottom or a side of the view. Point the sensor straight at it.",
    Advice.HOLES: "Parts of the face are not measured. Clear the view, and keep sunlight off the face.",
    Advice.NOISY: "The depth is too noisy. Clean the sensor, shade it from the sun, or move it closer.",
}
AIMING = {
    Edge.LEFT: "The head is near the left of the view. Turn the sensor to your left, as you face the person.",
    Edge.RIGHT: "The head is near the right of the view. Turn the sensor to your right, as you face the person.",
    Edge.TOP: "The head is near the top of the view. Tilt the sensor up.",
    Edge.BOTTOM: "The head is near the bottom of the view. Tilt the sensor down.",
}
_NAME_THE_CAMERA = "Correct --sensor, --focal-px or --depth-scale-mm."
FINDINGS = {
    Finding.HEAD_TOO_SMALL: f"The head is too small for a person under this camera and depth unit. {_NAME_THE_CAMERA}",
    Finding.HEAD_TOO_LARGE: f"The head is too large for a person under this camera and depth unit. {_NAME_THE_CAMERA}",
    Finding.ROOM_LEARNT: "The empty room is learnt. Things that stay where they are will not count as people.",
    Finding.ROOM_NOT_EMPTY: "Someone seems to be in view, so nothing was learnt. Everyone must leave the view.",
}
MOUNTINGS = {
    Mounting.UPRIGHT: "The sensor is upright.",
    Mounting.ON_ITS_SIDE: "The sensor is on its side, or the person lies across its view. Either works.",
    Mounting.UPSIDE_DOWN: "The sensor is upside down, or it looks from behind the pillow. Either works.",
}


def check_once(finder: Finder, source: Source, uplink: Uplink | None, *, empty_room: bool = False) -> wire.Check:
    """A paired sensor asks first, since only the server knows who stays in the room, and then tells its page."""
    if empty_room and not uplink:
        raise InputError("The server keeps what is learnt of an empty room, so pair this sensor first.")
    permission = uplink.greet() if uplink else None
    if permission and not permission.may_check:
        raise InputError("Someone who stays in this room has not consented, or is paused, so the sensor may not look.")
    clip = within(permission.zone if permission else wire.Zone(), source.capture())
    known = permission.false_heads if permission else None
    check = placement.check_empty_room(finder, clip) if empty_room else placement.check(finder, clip, known)
    if uplink and uplink.greet(check=check).false_heads is None and check.finding is Finding.ROOM_LEARNT:
        raise InputError("The server did not keep what was learnt of the room. Update the server first.")
    return check


def is_well(check: wire.Check) -> bool:
    return check.advice is Advice.GOOD or check.finding is Finding.ROOM_LEARNT


def in_words(check: wire.Check) -> Iterator[str]:
    if measures := check.measures:
        nearest_m, farthest_m = placement.NEAREST_MM / 1000, placement.FARTHEST_MM / 1000
        yield f"Distance    {f'{measures.distance_mm / 1000:.2f} m':<10}{nearest_m} to {farthest_m} m"
        yield f"Face width  {f'{measures.face_px} px':<10}at least {placement.MIN_FACE_PX}"
        yield f"Angle       {f'{measures.turn_degrees} deg':<10}at most {placement.MAX_TURN_DEGREES}"
        yield f"Noise       {f'{measures.noise_mm:.2f} mm':<10}at most {MAX_ROUGHNESS_MM:g}"
        yield f"Holes       {f'{measures.holes_percent}%':<10}at most {placement.MAX_HOLES_PERCENT}"
    for spot in check.spots:
        yield f"A face is {spot.across_percent}% across the view, {spot.depth_mm / 1000:.2f} m deep."
    if check.mounting:
        yield MOUNTINGS[check.mounting]
    if check.finding:
        yield FINDINGS[check.finding]
    else:
        yield AIMING[check.edge] if check.edge else ADVICE[check.advice]

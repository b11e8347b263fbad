from tests.healthcare.web.roles import ADMINISTRATORS, STAFF

ROUTES = {
    "start": (None, STAFF),
    "language": (None, STAFF),
    "set-up": (None, ADMINISTRATORS),
    "home": (None, {"home"}),
    "retention": (None, {"home"}),
    "building": (None, ADMINISTRATORS),
    "unit-add": (None, {"home"}),
    "unit": ("unit", {"home"}),
    "unit-remove": ("unit", {"home"}),
    "rooms-add": ("unit", ADMINISTRATORS),
    "room": ("room", ADMINISTRATORS),
    "berth-add": ("room", ADMINISTRATORS),
    "berth-remove": ("room", ADMINISTRATORS),
    "room-remove": ("room", ADMINISTRATORS),
}

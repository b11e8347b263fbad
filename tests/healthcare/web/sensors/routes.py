from tests.healthcare.web.roles import ADMINISTRATORS

ROUTES = {
    "sensors": (None, ADMINISTRATORS),
    "sensor-register": (None, ADMINISTRATORS),
    "sensor": ("sensor", ADMINISTRATORS),
    "sensor-live": ("sensor", ADMINISTRATORS),
    "sensor-check": ("sensor", ADMINISTRATORS),
    "sensor-rename": ("sensor", ADMINISTRATORS),
    "sensor-move": ("sensor", ADMINISTRATORS),
    "sensor-pair": ("sensor", ADMINISTRATORS),
    "sensor-retire": ("sensor", ADMINISTRATORS),
}

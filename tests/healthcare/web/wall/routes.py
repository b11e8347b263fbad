from healthcare.sensors.models import Screen
from healthcare.sensors.screens import save_screen
from tests.healthcare.web.roles import ADMINISTRATORS, ANYONE

ROUTES = {
    "wall": (None, ANYONE),  # It asks for a pairing code.
    "wall-live": (None, set()),
    "screens": (None, ADMINISTRATORS),
    "screen-add": (None, ADMINISTRATORS),
    "screen": ("screen", ADMINISTRATORS),
    "screen-pair": ("screen", ADMINISTRATORS),
    "screen-remove": ("screen", ADMINISTRATORS),
}


def subjects(ward, ada):
    return {"screen": [save_screen(Screen(name="Station"), [ward.unit]).pk]}

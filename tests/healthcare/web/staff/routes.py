from tests.healthcare.web.roles import ADMINISTRATORS

ROUTES = {
    "staff": (None, ADMINISTRATORS),
    "invite": (None, ADMINISTRATORS),
    "person": ("person", ADMINISTRATORS),
    "person-link": ("person", ADMINISTRATORS),
    "person-unlock": ("person", ADMINISTRATORS),
    "person-remove-app": ("person", ADMINISTRATORS),
    "person-deactivate": ("person", ADMINISTRATORS),
}

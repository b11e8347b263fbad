from tests.healthcare.web.roles import STAFF

ROUTES = {
    "faults": (None, STAFF),
    "confirm-date": (None, {"home"}),
}

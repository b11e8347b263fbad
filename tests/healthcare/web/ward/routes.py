from tests.healthcare.web.roles import CARE

ROUTES = {
    "ward": (None, CARE),
    "ward-live": (None, CARE),
}

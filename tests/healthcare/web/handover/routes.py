from tests.healthcare.web.roles import CARE

ROUTES = {
    "handover": (None, CARE),
}

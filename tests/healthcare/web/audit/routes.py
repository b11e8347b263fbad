from tests.healthcare.web.roles import ADMINISTRATORS

ROUTES = {
    "audit": (None, ADMINISTRATORS),
    "audit-csv": (None, ADMINISTRATORS),
}

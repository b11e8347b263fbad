from tests.healthcare.web.roles import CONSENT_ROLES, STAFF

ROUTES = {
    "papers": (None, STAFF),
    "leaflet": (None, STAFF),
    "consent-form": (None, STAFF),
    "own-consent-form": ("resident", STAFF),
    "door-sign": (None, STAFF),
    "inspection-pack": (None, CONSENT_ROLES),
}

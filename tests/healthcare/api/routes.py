from healthcare.exports.tables import TABLES
from tests.healthcare.web.roles import ANYONE

ROUTES = {
    "healthz": (None, ANYONE),
    "metrics": (None, set()),
    "clips": (None, {"sensor"}),
    "pair": (None, ANYONE),
    "certificate": (None, ANYONE),
    "api-reference": (None, ANYONE),
    "api-schema": (None, ANYONE),
    # Neither a sign-in nor a sensor's token opens these.
    **{f"api-{name}": (None, set()) for name in TABLES},
}

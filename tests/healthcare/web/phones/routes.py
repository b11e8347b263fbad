from healthcare.delivery import targets
from healthcare.delivery.models import Channel, Target
from tests.healthcare.web.roles import ADMINISTRATORS, STAFF

ROUTES = {
    "targets": (None, ADMINISTRATORS),
    "target-add": (None, {"home"}),
    "target": ("target", {"home"}),
    "target-live": ("target", {"home"}),
    "target-change": ("target", {"home"}),
    "target-test": ("target", {"home"}),
    "target-remove": ("target", {"home"}),
    "test-alert": ("token", STAFF),
}


def subjects(ward, ada):
    target = Target(name="Nurse call", channel=Channel.WEBHOOK, faults=True)
    return {"target": [targets.save(target, address="http://127.0.0.1:9/").pk]}

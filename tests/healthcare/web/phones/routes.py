from healthcare.accounts.models import Role
from healthcare.delivery import targets
from healthcare.delivery.models import Channel, Target
from tests.healthcare.web.roles import ADMINISTRATORS, ANYONE, STAFF

ROUTES = {
    "targets": (None, ADMINISTRATORS),
    "target-add": (None, {"home"}),
    "target": ("target", {"home"}),
    "target-live": ("target", {"home"}),
    "target-change": ("target", {"home"}),
    "target-test": ("target", {"home"}),
    "target-remove": ("target", {"home"}),
    "test-alert": ("token", STAFF),
    "this-phone": (None, {Role.CAREGIVER}),
    "this-phone-live": (None, {Role.CAREGIVER}),
    "this-phone-subscribe": (None, {Role.CAREGIVER}),
    "this-phone-test": (None, {Role.CAREGIVER}),
    "this-phone-stop": (None, {Role.CAREGIVER}),
    "this-phone-lost": (None, STAFF),
    "push-receipt": ("token", ANYONE),
    "service-worker": (None, ANYONE),
}


def subjects(ward, ada):
    target = Target(name="Nurse call", channel=Channel.WEBHOOK, faults=True)
    return {"target": [targets.save(target, address="http://127.0.0.1:9/").pk]}

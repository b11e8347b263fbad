"""Checks of what the database says about the running home. Its output may be passed on, so it names nobody."""

from datetime import timedelta

from django.utils import timezone

from healthcare.audit.models import Action, Entry
from healthcare.delivery.models import Target
from healthcare.faults import liveness
from healthcare.faults.detection import of_the_machine
from healthcare.faults.models import REMEDIES, FaultKind
from healthcare.home.queries import the_home
from healthcare.ingest.queries import clips_waiting, reading_is_late
from healthcare.operations.doctor.result import Results, ok, warn, wrong
from healthcare.residents.models import Resident
from healthcare.residents.queries import consents_held
from healthcare.sensors.queries import contact_counts
from healthcare.workflows.clock import JUMP

BACK_UP_WITHIN = timedelta(days=7)


def workers() -> Results:
    now = timezone.now()
    if not liveness.ages(now):
        yield wrong("No scheduled task has run yet.", "Start `mien serve`, or `docker compose up`.")
        return
    faults = dict.fromkeys(liveness.stalled(now) + ([FaultKind.READING] if reading_is_late(now) else []))
    for fault in faults:
        yield wrong(f"{fault.label}.", str(REMEDIES[fault]))
    if not faults:
        yield ok(f"They and the scheduler run. Clips waiting: {clips_waiting()}.")


def clock() -> Results:
    home, now = the_home(), timezone.now()
    if home.clock_is_behind:
        yield wrong(f"{FaultKind.CLOCK_BEHIND.label}.", str(REMEDIES[FaultKind.CLOCK_BEHIND]))
    elif FaultKind.CLOCK in of_the_machine(home, now) or liveness.since_last_running(now) < -JUMP:
        yield warn(f"It has jumped, and now says {now:%Y-%m-%d %H:%M} UTC.", str(REMEDIES[FaultKind.CLOCK]))


def alerts() -> Results:
    if failing := Target.objects.failing().count():
        yield wrong(f"Targets that messages do not reach: {failing}.", str(REMEDIES[FaultKind.CHANNEL]))
    elif not Target.objects.proven().exists():
        yield warn("They reach no phone.", "Add a target under Set-up, and answer its test.")
    else:
        yield ok("A test has been answered, and no target is failing.")


def sensors() -> Results:
    in_contact, silent = contact_counts(timezone.now())
    if silent:
        yield warn(f"Silent: {silent} of {in_contact + silent}.", str(REMEDIES[FaultKind.SENSOR]))
    else:
        yield ok(f"In contact: {in_contact}.")


def consents() -> Results:
    if the_home().awaits_review:
        yield wrong("Since a restore, Mien sends nothing.", "Sign in as an administrator, and review it.")
    if held := consents_held().count():
        remedy = "Sign in as an administrator, and review them."
        yield wrong(f"Capture is off since a restore. Consents that wait: {held}.", remedy)


def backup() -> Results:
    latest = Entry.objects.filter(action=Action.BACKED_UP, at__gt=timezone.now() - BACK_UP_WITHIN).order_by("at").last()
    if latest:
        yield ok(f"The latest was made on {latest.at:%Y-%m-%d}.")
    elif Resident.objects.exists():
        yield warn(f"None was made in {BACK_UP_WITHIN.days} days.", "Run `mien backup FILE` each night.")

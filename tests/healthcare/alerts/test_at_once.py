"""Two at the same moment give one result. `tests/system` runs these on PostgreSQL too."""

import pytest
from django.core import mail
from django.db import IntegrityError

from healthcare.alerts import services
from healthcare.alerts.models import Alert, Event, Outcome
from healthcare.delivery import sending
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Delivery
from healthcare.faults import detection
from healthcare.faults.models import Fault
from tests.healthcare.calling import distressed
from tests.healthcare.story import at_once


@pytest.fixture
def pair(phones):
    return [phones.caregiver("gina").user, phones.caregiver("senior", senior=True).user]


def history():
    return list(Event.objects.order_by("pk").values_list("kind", flat=True))


def test_two_workers_open_one_alert(ada, pair):
    first, second = at_once(lambda: distressed(ada), lambda: distressed(ada))
    assert (first, history(), Delivery.objects.count()) == (second, ["opened", "called"], 1)
    first.pk = None
    with pytest.raises(IntegrityError):
        first.save()


def test_of_two_taps_one_wins(ada, pair):
    copies = [distressed(ada), Alert.objects.get()]
    won = at_once(*(lambda n=n: services.answer(copies[n], by=pair[n]) for n in range(2)))
    assert (sorted(won), history().count("answered")) == ([False, True], 1)
    assert Alert.objects.get().answered_by == pair[won.index(True)]


def test_of_two_outcomes_one_stands(ada, pair):
    copies, outcomes = [distressed(ada), Alert.objects.get()], [Outcome.PAIN, Outcome.NO_DISTRESS]
    won = at_once(*(lambda n=n: services.close(copies[n], outcomes[n], by=pair[n]) for n in range(2)))
    assert (sorted(won), history().count("closed")) == ([False, True], 1)
    assert Alert.objects.get().outcome == outcomes[won.index(True)]


def test_two_workers_escalate_one_level(ward, ada, pair):
    distressed(ada)
    ward.wait(minutes=5)
    at_once(services.escalate_overdue, services.escalate_overdue)
    assert (Alert.objects.get().level, Delivery.objects.count()) == (Level.SENIOR, 2)


def test_a_close_during_an_escalation_leaves_nothing_to_send(ward, ada, pair):
    alert = distressed(ada)
    ward.wait(minutes=5)
    at_once(services.escalate_overdue, lambda: services.close(alert, Outcome.PAIN, by=pair[0]))
    assert (history()[-1], Delivery.objects.waiting().count()) == ("closed", 0)


def test_two_senders_send_one_message(ada, pair):
    distressed(ada)
    [target_id] = sending.due_targets()
    at_once(*[lambda: sending.deliver(target_id)] * 2)
    assert len(mail.outbox) == 1


def test_two_watchers_tell_of_a_fault_once(ward, ada, phones):
    phones.add("technician", faults=True)
    ada.agent.greets()
    for _ in range(2):
        ward.wait(minutes=2)
        at_once(detection.look_for_faults, detection.look_for_faults)
    assert (Fault.objects.count(), Delivery.objects.count()) == (1, 1)

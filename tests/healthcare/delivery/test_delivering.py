import base64
import hashlib
import hmac
import json
import logging
import re
from datetime import timedelta
from threading import Timer

import pytest
from django.test import Client
from django.utils import timezone
from kombu.exceptions import OperationalError

from harness.installation import free_port
from healthcare.alerts import services
from healthcare.alerts.models import Alert, Outcome
from healthcare.audit.models import Entry
from healthcare.delivery import channels, outbox, sending, targets, tasks
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Channel, Delivery, Target
from tests.healthcare.calling import ADDRESS, distressed
from tests.healthcare.story import text_of

SHARED = {"name": "Desk", "level": Level.CAREGIVERS}
SECONDS = timedelta(seconds=5)


@pytest.fixture
def hook(phones, receiver):
    return phones.add(**SHARED, channel=Channel.WEBHOOK, address=receiver.url)


def types(receiver):
    return [json.loads(request.body)["type"] for request in receiver.requests]


def test_a_webhook_is_signed_with_the_key_that_was_shown_once(ward, ada, phones, receiver):
    shown = text_of(ward.administrator.post("target-add", **SHARED, channel="webhook", address=receiver.url))
    key = base64.b64decode(re.search(r"whsec_(\S+)", shown)[1])
    alert = distressed(ada)
    phones.send()
    [request] = receiver.requests
    message_id, sent_at = request.headers["webhook-id"], request.headers["webhook-timestamp"]
    expected = hmac.new(key, f"{message_id}.{sent_at}.".encode() + request.body, hashlib.sha256).digest()
    assert request.headers["webhook-signature"] == f"v1,{base64.b64encode(expected).decode()}"
    assert int(sent_at) == timezone.now().timestamp()
    assert json.loads(request.body) == {
        "id": message_id,
        "version": 1,
        "type": "alert.call",
        "at": "2027-01-12T09:00:00+00:00",
        "alert": alert.pk,
        "room": "1",
        "unit": "Garden",
        "level": "every_unit",
        "text": "Please go to Room 1, Garden.",
        "link": f"{ADDRESS}/alerts/{alert.pk}/",
    }


def test_a_nurse_call_system_is_told_when_to_stop_ringing(ward, ada, phones, receiver, hook):
    alert, cara = distressed(ada), ward.caregiver.user
    phones.send()
    services.answer(alert, by=cara)
    phones.wait(minutes=15)
    services.silence(ada.pk, timedelta(hours=1), by=cara)
    phones.send()
    services.close(alert, Outcome.PAIN, by=cara)
    phones.send()
    assert types(receiver) == ["alert.call", "alert.answered", "alert.call", "alert.held", "alert.closed"]


def test_a_failure_is_tried_again_ever_more_slowly_under_the_same_id(ada, phones, receiver, hook):
    receiver.status, attempts = 503, []
    distressed(ada)
    for _ in range(16):
        phones.wait(seconds=5, every=SECONDS)
        attempts.append(len(receiver.requests))
    assert [5 * (attempts.index(count) + 1) for count in (2, 3, 4, 5)] == [5, 15, 35, 75]
    receiver.status = 204
    phones.wait(minutes=5)
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1
    assert (len(receiver.requests), Target.objects.failing().count()) == (6, 0)
    assert sending.retry_after(30_000) == timedelta(minutes=2)


def test_a_channel_that_comes_back_gets_the_latest_call_and_not_all_that_it_missed(ada, phones, receiver, hook):
    receiver.status = 503
    distressed(ada)
    phones.wait(minutes=24, every=timedelta(minutes=4))
    receiver.status, receiver.requests = 200, []
    phones.wait(minutes=4)
    assert types(receiver) == ["alert.call"]


@pytest.mark.parametrize("tap", [("alert-going", {}), ("alert", {"outcome": "pain"})])
def test_nobody_is_called_about_an_alert_that_was_dealt_with_meanwhile(ward, ada, phones, inbox, tap):
    phones.add(**SHARED)
    alert = distressed(ada)
    ward.caregiver.post(tap[0], alert.pk, **tap[1])
    phones.wait(minutes=2)
    assert (inbox, "Not sent to Desk" in ward.caregiver.sees("alert", alert.pk)) == ([], True)


def test_an_alert_is_never_stored_without_its_messages(ada, phones, monkeypatch):
    monkeypatch.setattr(outbox, "write", lambda *arguments, **content: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        distressed(ada)
    assert not Alert.objects.exists()


def test_a_broker_that_is_down_only_delays_a_message(ada, phones, inbox, monkeypatch):
    def refuse(arguments, queue):
        raise OperationalError

    phones.add(**SHARED)
    with monkeypatch.context() as broker:
        broker.setattr(tasks.deliver, "apply_async", refuse)
        distressed(ada)
    phones.wait(seconds=5, every=SECONDS)
    assert [message["To"] for message in inbox] == ["Desk@home.test"]


def test_push_goes_through_apprise(ada, phones, receiver):
    phones.add(**SHARED, channel=Channel.APPRISE, address=f"ntfy://{receiver.address}/garden?priority=max&mode=private")
    alert = distressed(ada)
    phones.send()
    [request] = receiver.requests
    sent = json.loads(request.body)
    assert (sent["topic"], sent["message"]) == ("garden", f"Please go to Room 1, Garden.\n{ADDRESS}/alerts/{alert.pk}/")
    assert Delivery.objects.get().sent_at


@pytest.mark.parametrize("status", [302, 307, 500])
@pytest.mark.parametrize(("channel", "scheme"), [("webhook", "http"), ("apprise", "gotify")])
def test_no_redirect_is_followed_and_no_secret_is_shown_or_logged(
    ward, phones, receiver, caplog, channel, scheme, status
):
    caplog.set_level(logging.DEBUG)
    receiver.status, address = status, f"{scheme}://{receiver.address}/s3cret"
    ward.administrator.post("target-add", **SHARED, channel=channel, address=address)
    target = Target.objects.get()
    ward.administrator.post("target-test", target.pk)
    phones.wait(seconds=1, every=timedelta(seconds=1), watching=True)
    assert len(receiver.requests) == 1
    pages = [ward.administrator.get(route, target.pk).text for route in ("target", "target-change")]
    pages += [ward.administrator.get(route).text for route in ("targets", "faults", "residents")]
    assert ("Failing since" in pages[0], "Desk" in pages[3], "See the faults" in pages[4]) == (True, True, True)
    everything = " ".join([*pages, caplog.text, *Entry.objects.values_list("detail", flat=True)])
    assert "s3cret" not in everything
    assert "whsec_" not in everything


def test_a_server_that_never_answers_is_given_up_on(ada, phones, receiver, hook, monkeypatch):
    monkeypatch.setattr(channels, "DEADLINE", timedelta(milliseconds=50))
    receiver.may_answer.clear()
    distressed(ada)
    phones.send()
    assert (Target.objects.get().problem, Delivery.objects.waiting().count()) == ("It did not answer in time.", 1)


def test_a_push_service_that_is_slower_than_apprises_own_patience_gets_a_message_once(ada, phones, receiver):
    phones.add(**SHARED, channel=Channel.APPRISE, address=f"gotify://{receiver.address}/s3cret")
    receiver.may_answer.clear()
    Timer(4.5, receiver.may_answer.set).start()
    distressed(ada)
    phones.send()
    assert (len(receiver.requests), Delivery.objects.waiting().count()) == (1, 0)


@pytest.mark.parametrize(
    ("address", "path"),
    [
        ("workflows://{}/flow/s3cret?pa=yes&route=7&api-version=1", "/powerautomate/automations/direct/cu/7/"),
        ("apprise://{}/s3cret?version=1", "/notify/s3cret"),
    ],
)
def test_current_addresses_of_teams_and_of_an_apprise_server_are_taken(
    ada, phones, receiver, monkeypatch, address, path
):
    """Teams is always reached by HTTPS, so the request is caught before it leaves."""
    sent_to = []
    monkeypatch.setattr("requests.Session.send", lambda _, request, **options: sent_to.append(request.url))
    phones.add(**SHARED, channel=Channel.APPRISE, address=address.format(receiver.address))
    distressed(ada)
    phones.send()
    assert path in sent_to[0]


def test_a_mail_server_that_is_down_is_tried_again(ada, phones, inbox, settings):
    phones.add(**SHARED)
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port()
    distressed(ada)
    phones.send()
    assert Target.objects.get().problem == "It could not be reached (ConnectionRefusedError)."
    settings.EMAIL_PORT = port
    phones.wait(minutes=1)
    assert len(inbox) == 1


@pytest.mark.parametrize(
    ("channel", "address", "says"),
    [
        ("email", "desk", "valid email"),
        ("webhook", "127.0.0.1/hook", "starts with https://"),
        ("webhook", "http://127.0.0.1/a b", "no spaces"),
        ("apprise", "syslog://", "Start the address with"),
        ("apprise", "gotify://127.0.0.1", "missing or mistyped"),
        ("apprise", "ntfy://127.0.0.1/a?redirect=yes", "only these options"),
        ("apprise", "ntfy://127.0.0.1/a?priority=max;%72to=999", "only these options"),
        ("apprise", "slack://a/b/c?template=notes.json", "only these options"),
    ],
)
def test_a_bad_address_is_refused_with_the_reason(ward, phones, channel, address, says):
    assert says in text_of(ward.administrator.post("target-add", **SHARED, channel=channel, address=address))
    assert not Target.objects.exists()


def test_apprise_knows_every_scheme_that_is_offered_and_none_takes_a_file_in_its_address():
    from apprise.manager_plugins import NotificationManager

    from healthcare.delivery.channels import APPRISE_SCHEMES

    for scheme in APPRISE_SCHEMES:
        assert not any("file" in token for token in NotificationManager()[scheme].template_tokens), scheme


def test_the_checklist_ends_with_a_test_alert_answered_on_a_phone(ward, ada, phones, inbox):
    adam = ward.administrator
    adam.post("retention")
    adam.post("target-add", **SHARED, channel="email", address="desk@home.test")
    target = Target.objects.get()
    assert "Sending the test" in text_of(adam.post("target-test", target.pk))
    phones.send()
    key = re.search(rf"{ADDRESS}/test-alert/(.+)/", inbox[0].get_content())[1]
    assert Client().post(f"/test-alert/{key}/").status_code == 302
    assert "Answer the test" in ward.caregiver.sees("test-alert", key)
    assert "Alerts reach no phone" in ward.caregiver.sees("ward")
    assert "answer that on the phone. Next" in adam.sees("set-up")

    assert "reach no phone" not in text_of(ward.caregiver.post("test-alert", key))
    assert "Your home is set up" in adam.sees("set-up")
    ward.wait(hours=1)
    assert ward.caregiver.post("test-alert", key).status_code == 410

    adam.post("target-change", target.pk, name="Front desk", level=Level.EVERY_UNIT)
    assert "Alerts in Garden reach no phone until every unit is called." in ward.caregiver.sees("ward")
    adam.post("target-change", target.pk, **SHARED, address="other@home.test")
    assert "Alerts reach no phone" in ward.caregiver.sees("ward")


def test_the_ward_counts_on_no_phone_that_is_off_duty_or_failing(ward, phones):
    gina = phones.caregiver("gina")
    targets.answer_test(Target.objects.get())
    assert "reach no phone" not in gina.sees("ward")
    assert "Alerts reach no phone" in text_of(gina.post("duty-end"))
    Target.objects.update(failing_since=timezone.now())
    assert "Alerts reach no phone" in text_of(gina.post("duty-begin"))


def test_a_removed_phone_gets_nothing_more_and_stays_in_the_history(ward, ada, phones, inbox):
    target, alert = phones.add(**SHARED), distressed(ada)
    ward.administrator.post("target-remove", target.pk)
    phones.wait(minutes=11)
    assert (inbox, "Not sent to Desk" in ward.caregiver.sees("alert", alert.pk)) == ([], True)


def test_the_administrator_is_told_if_no_phone_could_open_the_links(ward, phones, settings):
    assert "no phone can open" not in ward.administrator.sees("targets")
    settings.PUBLIC_ADDRESS = "http://127.0.0.1:8000"
    assert "lead to http://127.0.0.1:8000, which no phone can open" in ward.administrator.sees("targets")

import io
import json
from datetime import timedelta
from urllib.parse import urlsplit

import httpx
import pytest
from django.db import connection
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from healthcare.accounts.models import Role
from healthcare.alerts import services
from healthcare.alerts.models import Outcome
from healthcare.audit.models import Entry
from healthcare.care import pain
from healthcare.care.scales import SELF_REPORT, Score
from healthcare.delivery import channels, outbox, problems, subscriptions, web_push
from healthcare.delivery.models import Delivery, PushKey, Target
from healthcare.faults.models import Fault, FaultKind
from healthcare.operations.backup import archive, making
from healthcare.workflows.restored import distrust_the_past, finish_review
from tests.healthcare.calling import distressed
from tests.healthcare.pushing import Pocket
from tests.healthcare.story import text_of

GO = "Please go to Room 1, Garden."
SECONDS = timedelta(seconds=5)


@pytest.fixture
def pocket(ward, phones, push_service):
    """Cara's, who is on duty."""
    return Pocket(push_service, phones).is_set_up(ward.caregiver)


def faults():
    return set(Fault.objects.current().values_list("kind", flat=True))


def test_a_caregiver_is_tested_then_called_then_quietly_told_that_someone_is_going(ward, ada, phones, push_service):
    pocket = Pocket(push_service, phones)
    pocket.signs_in(ward.caregiver)
    assert "No phone of yours gets alerts" in pocket.sees("ward")
    pocket.subscribes()
    [test] = pocket.gets()
    assert "The test has arrived" in pocket.sees("this-phone")
    assert "Alerts reach no phone" in pocket.sees("ward")
    pocket.browser.post(test["path"])
    assert "no phone" not in pocket.sees("ward").lower()

    alert = distressed(ada)
    [call] = pocket.gets()
    assert (call["title"], call["text"], call["quiet"]) == ("Mien: Room 1, Garden", GO, False)
    assert (call["path"], "Ada" in json.dumps(call)) == (f"/alerts/{alert.pk}/", False)
    assert [pocket.subscription.requests[-1][name] for name in ("Urgency", "TTL")] == ["high", "600"]

    services.answer(alert, by=ward.caregiver.user)
    [news] = pocket.gets()
    assert (news["text"], news["tag"], news["quiet"]) == ("Someone is going to Room 1, Garden.", call["tag"], True)
    assert len({request["Authorization"] for request in pocket.subscription.requests}) == 1

    phones.wait(minutes=15, every=timedelta(minutes=5), watching=True)
    assert pocket.texts() == [GO]
    services.answer(alert, by=ward.caregiver.user)
    assert len(pocket.gets()) == 1
    services.close(alert, Outcome.PAIN, by=ward.caregiver.user)
    assert pocket.texts() == []

    pocket.presses("duty-end")
    distressed(ward.admit("Bo"))
    assert pocket.texts() == []


def test_a_reminder_replaces_only_its_own_earlier_one_and_a_fault_replaces_nothing(ward, ada, phones, pocket):
    for person in (ada, ward.admit("Bo")):
        pain.record(person.pk, Score(SELF_REPORT, 8), (), by=ward.caregiver.user)
    for text in ("A sensor is silent.", "The disk is full."):
        outbox.write(Target.objects.all(), Delivery.Kind.FAULT, text=text)
    phones.wait(minutes=75, every=timedelta(minutes=15))
    messages = pocket.gets()
    assert len(messages) == 6
    assert sorted({message["tag"]: message["text"] for message in messages}.values()) == [
        "A sensor is silent.",
        "It is time to look in on Room 1, Garden again.",
        "It is time to look in on Room 2, Garden again.",
        "The disk is full.",
    ]


def test_a_service_that_refuses_redirects_or_hangs_is_tried_again(ward, ada, phones, pocket, monkeypatch, caplog):
    service = pocket.service
    service.status = 429
    distressed(ada)
    phones.send()
    assert "push service answered with error 429" in pocket.sees("ward")
    service.status = 307
    phones.wait(seconds=5, every=SECONDS, watching=True)
    assert "error 307" in ward.administrator.sees("faults")
    assert len(pocket.subscription.requests) == 3

    service.status = 201
    service.may_answer.clear()
    with monkeypatch.context() as hurried:
        hurried.setattr(channels, "DEADLINE", timedelta(milliseconds=50))
        phones.wait(seconds=10, every=SECONDS)
    assert "did not answer in time" in pocket.sees("this-phone")
    service.may_answer.set()
    phones.wait(seconds=25, every=SECONDS, watching=True)
    assert (set(pocket.texts()), faults()) == ({GO}, set())
    assert "s3cret" not in " ".join([caplog.text, *Entry.objects.values_list("detail", flat=True)])


@pytest.mark.parametrize("status", [404, 410])
def test_a_lapsed_subscription_is_left_alone_and_shown_until_it_is_renewed(ward, ada, phones, pocket, status):
    pocket.service.status = status
    distressed(ada)
    phones.wait(minutes=10, every=timedelta(minutes=5), watching=True)
    assert (len(pocket.subscription.requests), Delivery.objects.waiting().count()) == (2, 0)
    assert faults() == {FaultKind.CHANNEL, FaultKind.UNREACHED}
    for page in (pocket.sees("ward"), pocket.sees("this-phone"), ward.administrator.sees("faults")):
        assert "subscription has lapsed" in page

    pocket.service.status = 201
    pocket.subscribes()
    assert (len(pocket.gets()), Target.objects.get().failing_since) == (1, None)


def test_a_phone_that_stops_confirming_is_a_fault_while_its_owner_is_on_duty(ward, ada, phones, pocket):
    distressed(ada)
    phones.wait(minutes=1, watching=True)
    assert faults() == set()
    ward.set_clock(hours=-3)
    phones.wait(minutes=2, watching=True)
    assert "stopped confirming" in pocket.sees("ward")
    assert "Alerts reach no phone" in ward.clinician.sees("ward")
    phones.wait(minutes=5, every=timedelta(minutes=5), watching=True)
    assert [message["text"] for message in pocket.gets(confirming=False)] == [GO, GO]
    assert faults() == {FaultKind.CHANNEL, FaultKind.UNREACHED, FaultKind.CLOCK}

    pocket.presses("duty-end")
    phones.wait(minutes=1, watching=True)
    assert FaultKind.CHANNEL not in faults()
    assert "Failing" in ward.administrator.sees("targets")
    pocket.presses("this-phone-test")
    pocket.gets()
    phones.wait(minutes=3, every=timedelta(minutes=3), watching=True)
    assert "Failing" not in ward.administrator.sees("targets")


def test_a_receipt_that_overtakes_the_push_services_answer_counts(ada, phones, pocket):
    def confirm():
        subscriptions.confirm_receipt(pocket.subscription.messages[-1]["receipt"].split("/")[-2])
        connection.close()

    pocket.service.before_answering = confirm
    distressed(ada)
    phones.wait(minutes=3, every=timedelta(minutes=3), watching=True)
    assert (len(pocket.subscription.messages), faults()) == (1, set())


def test_on_a_shared_phone_calls_follow_the_caregiver_who_signed_in_last(ward, ada, phones, pocket):
    cara, bo = ward.caregiver, ward.hire("Bo", Role.CAREGIVER)
    bo.app = bo.user.totpdevice_set.create()
    pocket.signs_in(ward.administrator)
    pocket.presses("code", code=ward.administrator.code())
    assert "Sign out" in pocket.sees("targets")
    pocket.signs_in(bo)
    assert Target.objects.get().user == cara.user

    pocket.presses("code", code=bo.code())
    assert (Target.objects.get().name, "You are off duty" in cara.sees("ward")) == ("Bo (Android)", True)
    distressed(ada)
    assert pocket.texts() == [GO]

    cara.post("this-phone-stop", phone=Target.objects.get().pk)
    ward.administrator.post("person-deactivate", cara.user.pk)
    assert Target.objects.exists()
    ward.administrator.post("person-deactivate", bo.user.pk)
    phones.wait(minutes=10, every=timedelta(minutes=10))
    assert (Target.objects.exists(), pocket.texts()) == (False, [])


def test_a_restored_copy_keeps_the_key_and_pushes_nothing_until_it_is_reviewed(ward, phones, pocket):
    pocket.presses("this-phone-test")
    pocket.gets(confirming=False)
    making.back_up(file := io.BytesIO())
    kept = [row for part in archive.content(file) if isinstance(part, list) for row in part]
    assert [1, PushKey.objects.get().key] in kept

    distrust_the_past()
    outbox.write(Target.objects.all(), Delivery.Kind.FAULT, text="\x01" * 5000)
    phones.wait(minutes=5, every=timedelta(minutes=5), watching=True)
    assert pocket.texts() == []
    finish_review(by=ward.administrator.user)
    phones.wait(minutes=1, watching=True)
    assert ([message["path"] for message in pocket.gets()], faults()) == (["/faults/"], set())


def test_only_a_named_service_and_usable_keys_are_taken(ward, ada, phones, pocket, receiver, settings):
    first = pocket.subscription
    assert "not set up to use" in pocket.subscribes(endpoint=receiver.url)
    assert "not set up to use" in pocket.subscribes(endpoint=f"{pocket.service.origin}/{'a' * 1000}")
    for keys in ({"p256dh": "B" + "A" * 86}, {"p256dh": "é"}, {"auth": ""}):
        assert "keys that Mien cannot use" in pocket.subscribes(**keys)
    assert Client().post("/received/nonsense/").status_code == 204
    typed = ward.administrator.post("target-add", name="Desk", channel="push", address=receiver.url, level=1)
    assert "Select a valid choice" in text_of(typed)
    ward.administrator.post("target-change", Target.objects.get().pk, address=receiver.url, faults="on")
    assert Target.objects.values_list("address", "faults").get() == (first.form["endpoint"], True)

    settings.PUSH_SERVICES = []
    distressed(ada)
    phones.send()
    assert (len(first.requests), receiver.requests) == (1, [])
    assert "not set up to use" in pocket.sees("ward")


def test_the_service_in_these_tests_refuses_another_key(ada, pocket):
    Target.objects.update(signing_key=web_push.new_signing_key())
    distressed(ada)
    assert (pocket.texts(), Target.objects.get().error) == ([], "push_status:403")


# From here on, addresses are only judged. Nothing is sent.


@pytest.mark.parametrize(
    "host",
    ["fcm.googleapis.com", "web.push.apple.com", "updates.push.services.mozilla.com", "wns2-a.notify.windows.com"],
)
def test_the_common_browsers_services_are_known(host):
    assert web_push.service_of(f"https://{host}/w/?token=a%2Bb") == f"https://{host}"
    unlike = (f"http://{host}/", f"https://{host}:8443/", f"https://{host}.test/", f"https://{host}@other.test/")
    assert not any(map(web_push.service_of, unlike))


@given(st.lists(st.sampled_from([".push.apple.com", "a", ".test", *"/@\\#?:. \n"]), max_size=6))
def test_every_parser_finds_the_host_that_was_allowed(pieces):
    address = f"https://a{''.join(pieces)}.push.apple.com/a"
    if service := web_push.service_of(address):
        assert f"https://{httpx.URL(address).host}" == f"https://{urlsplit(address).netloc}" == service
        assert service.endswith(".push.apple.com")


def test_an_error_that_the_first_release_stored_is_still_shown():
    assert problems.in_words("It answered with error 500.") == problems.in_words("status:500")

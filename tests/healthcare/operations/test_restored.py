"""After a restore, Mien does nothing until an administrator has reviewed it."""

import io

import pytest
from django.core import mail
from django.core.management import call_command
from django.test import Client

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import home_administrators
from healthcare.accounts.services import deactivate
from healthcare.audit.models import Action, Entry
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Target
from healthcare.delivery.targets import send_test
from healthcare.faults.detection import send_heartbeat
from healthcare.home.queries import the_home
from healthcare.home.services import add_unit
from healthcare.residents.models import Consent
from healthcare.residents.queries import consents_held
from healthcare.residents.services import hold_consents
from healthcare.workflows.restored import distrust_the_past
from tests.healthcare.story import PASSWORD, body_of, text_of


def consent_of(person):
    return Consent.objects.current().get(resident=person.pk).pk


def test_agent_upload_and_ward_agree_that_nothing_is_captured_until_the_review(ward, ada):
    ada.agent.sends("sad")
    hold_consents()
    ward.work()
    permission = ada.agent.sends("sad")
    ward.work()
    assert (permission.until, permission.may_check, ada.observed(), ward.stored_clips()) == (None, False, [], [])
    assert "Off since a restore" in ward.caregiver.sees("ward")
    assert ward.administrator.get("start").url == "/residents/restored/"
    assert "Review the consents" in ward.administrator.sees("residents")

    done = ward.administrator.post("restored", consent=[consent_of(ada)])

    assert "1 consent is confirmed" in text_of(done)
    ada.shows("sad", seconds=10)
    assert ada.observed() == ["sad"]
    assert Entry.objects.get(action=Action.RELEASED_CONSENT).resident_id == ada.pk


def test_a_shared_room_waits_for_everyone_in_it_and_other_rooms_do_not(ward, ada):
    bea, cai = ward.admit("Bea", room=ada.chair.room), ward.admit("Cai")
    hold_consents()
    ward.administrator.post("restored", consent=[consent_of(ada), consent_of(cai)])
    assert [bool(each.agent.greets().until) for each in (ada, bea, cai)] == [False, False, True]


def test_a_withdrawal_that_the_backup_missed_cannot_be_confirmed_away(ward, ada):
    hold_consents()
    held = consent_of(ada)
    ward.administrator.post("consent-withdraw", ada.pk)
    assert "No consent waits" in text_of(ward.administrator.post("restored", consent=[held, "nonsense"]))
    assert ada.agent.greets().until is None


def test_neither_another_units_administrator_nor_a_routine_review_lifts_the_hold(ward, ada):
    hold_consents()
    ward.hire("Hanna", Role.ADMINISTRATOR, add_unit("Harbour")).post("restored", consent=[consent_of(ada)])
    ward.clinician.post("consent-review", ada.pk, review_on="2027-06-01")
    assert ada.agent.greets().until is None


def test_a_restored_copy_sends_nothing_and_lets_in_only_administrators(ward, ada, phones, receiver, settings):
    settings.HEARTBEAT_URL = receiver.url
    desk = phones.add("desk", level=Level.CAREGIVERS, faults=True)
    User.objects.update(email="staff@home.test")
    distrust_the_past()

    send_test(desk)
    Client().post("/forgot/", {"username": "cara"})
    phones.wait(minutes=10, watching=True)
    send_heartbeat()
    assert (mail.outbox, receiver.requests) == ([], [])
    assert ada.agent.post(body_of("sad")).status_code == 503
    refused = text_of(Client().post("/sign-in/", {"username": "cara", "password": PASSWORD}))
    assert ("Mien is not watching" in refused, "Only an administrator" in refused) == (True, True)
    assert ward.clinician.get("residents").url.startswith("/sign-in/")
    ward.hire("Hanna", Role.ADMINISTRATOR).post("restored", consent=[consent_of(ada)])
    assert (the_home().awaits_review, consents_held().count()) == (True, 1)


def test_the_review_removes_what_has_gone_and_then_asks_for_the_consents(ward, ada, phones):
    bea, kept, lost = ward.admit("Bea"), phones.add("kept", faults=True), phones.add("lost", faults=True)
    distrust_the_past()
    gone = {"phones": [lost.pk], "sensors": [bea.agent.sensor.pk], "staff": [ward.clinician.user.pk]}
    assert "Review consents" in text_of(ward.administrator.post("restored", **gone))
    assert [each.agent.post(body_of("sad")).status_code for each in (ada, bea)] == [202, 401]
    assert [each.get("residents").status_code for each in (ward.caregiver, ward.clinician)] == [200, 302]
    send_test(Target.objects.get())
    assert phones.called() == {0: [kept.name]}


@pytest.mark.parametrize("username", ["Newcomer", "cara"])
def test_a_command_appoints_an_administrator_when_the_backups_have_all_left(ward, username):
    deactivate(ward.caregiver.user)
    distrust_the_past()
    call_command("password_link", username, "--administrator", stdout=(said := io.StringIO()))
    Client().post(said.getvalue().split()[-1], {"password": PASSWORD, "again": PASSWORD})
    appointed = home_administrators().get(username=username.lower())
    assert appointed.check_password(PASSWORD)

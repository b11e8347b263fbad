"""After a restore, capture stays off until an administrator has reviewed the consents."""

from healthcare.accounts.models import Role
from healthcare.audit.models import Action, Entry
from healthcare.home.services import add_unit
from healthcare.residents.models import Consent
from healthcare.residents.services import hold_consents
from tests.healthcare.story import text_of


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

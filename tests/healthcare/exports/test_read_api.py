from datetime import timedelta

import jsonschema
import pytest
from django.test import Client
from django.utils import timezone

from devices import wire
from healthcare.accounts import services as accounts
from healthcare.accounts.models import PersonalToken
from healthcare.audit.models import Action, Entry
from healthcare.care import pain
from healthcare.care.models import Help, Result
from healthcare.care.scales import SELF_REPORT, Score
from healthcare.exports.tables import TABLES
from healthcare.home.services import add_room, add_unit
from healthcare.timeline.notes import add_note
from healthcare.timeline.services import record
from healthcare.workflows.services import move
from tests.healthcare.care.piloting import finds, starts_a_pilot
from tests.healthcare.story import PASSWORD, body_of, reading_of, text_of


@pytest.fixture
def program(desk):
    return desk.makes_a_token()


def test_every_table_fits_its_schema_and_pages_give_each_row_once(ward, ada, program):
    bo = ward.admit("Bo")
    pilot = starts_a_pilot(ward)
    for person in (ada, bo):
        person.shows("sad", minutes=5)
        finds(ward, person)
        recheck = pain.record(person.pk, Score.of_painad(0, 1, 2, 1, 0), [Help.TOILET], by=ward.caregiver.user)
        pain.finish_recheck(recheck, Result.BETTER, Score(SELF_REPORT, 0), by=ward.caregiver.user)
        seen = {"answer": "calm", "answered_at": timezone.now(), "by": ward.caregiver.user, "sight": "in_view"}
        pilot.checks.create(resident=person.resident, asked_at=timezone.now(), stands_for_hours=1, **seen)
        for text in ("Tea", "Cake", "More tea"):  # All at one moment.
            add_note(person.pk, "meal", by=ward.caregiver.user, text=text)
        for day in ("2027-01-11", "2027-01-12"):
            person.resident.changes.create(noticed_on=day, usual_share=0.1, recent_share=0.3)
    openapi = Client().get("/api/v1/openapi.json").json()
    days = {"first": "2027-01-11", "last": "2027-01-12"}
    for table in TABLES:
        [whole] = program.pages(table, **days)
        answer = openapi["paths"][f"/api/v1/{table}"]["get"]["responses"]["200"]["content"]["application/json"]
        jsonschema.validate(whole, answer["schema"] | {"components": openapi["components"]})
        assert {row["resident"] for row in whole["rows"]} == {"Ada Berg", "Bo"}, table
        assert program.rows(table, **days, limit=1 + len(whole["rows"]) // 7) == whole["rows"], table


def test_the_first_page_states_coverage_zone_model_and_limits(ada, program):
    ada.has_shown("neutral", minutes=6)
    first, second = program.pages("observations", resident=ada.pk, limit=20)
    about = first["about"]
    assert (about["coverage"], about["time_zone"], about["models"]) == (0.0099, "Europe/Oslo", ["m-1"])
    assert (about["simulated"], "diagnoses nothing" in about["limits"][0], second["about"]) == (False, True, None)


def test_a_late_clip_shifts_no_page(ada, program):
    ada.has_shown("sad", seconds=40)
    pages = program.pages("observations", limit=2)
    seen = next(pages)["rows"]
    record(ada.pk, [(timezone.now() - timedelta(hours=1), reading_of("happy"))])
    seen += [row for page in pages for row in page["rows"]]
    assert [row["time"][11:19] for row in seen] == ["10:00:10", "10:00:20", "10:00:30", "10:00:40"]


def test_a_token_sees_what_its_owner_may_see_now(ward, ada, program):
    harbour = add_unit("Harbour")
    elsewhere = ward.admit("Elsewhere", room=add_room(harbour, "1"))
    assert [row["resident"] for row in program.rows("residents")] == ["Ada Berg"]
    assert (
        program.get("days", resident=elsewhere.pk).status_code
        == program.get("days", unit=harbour.pk).status_code
        == 404
    )
    assert "not one of its owner's" in program.get("days", resident=elsewhere.pk).json()["detail"]
    move({ada.resident: [ward.spare_chair(harbour)[0]]}, by=ward.administrator.user)
    assert (program.rows("days", unit=ward.unit.pk), program.get("days", resident=ada.pk).status_code) == ([], 404)
    accounts.save_user(ward.clinician.user, [accounts.Grant("caregiver", harbour)])
    assert program.get("days").status_code == 403


def test_it_opens_no_page_and_sends_no_clip(ada, program):
    assert program.client.get("/exports/").status_code == 302
    assert program.client.post(wire.PATH, body_of("sad"), content_type=wire.MEDIA_TYPE).status_code == 401


@pytest.mark.parametrize("end", ["expiry", "revoking", "a new password", "leaving"])
def test_a_token_ends(ward, desk, ada, end):
    program, owner = desk.makes_a_token(days=7), ward.clinician.user
    ward.wait(days=6, hours=23)
    assert program.get("days").status_code == 200
    assert "Last used 19 Jan" in desk.staff.sees("account")
    {
        "expiry": lambda: ward.wait(hours=1),
        "revoking": lambda: desk.staff.post("token-revoke", PersonalToken.objects.get().pk),
        "a new password": lambda: accounts.set_password(owner, "another long password"),
        "leaving": lambda: (accounts.deactivate(owner), accounts.reactivate(owner)),
    }[end]()
    assert program.get("days").status_code == 401


def test_making_one_takes_the_password_and_only_its_hash_is_kept(desk):
    refused = desk.staff.post("token-new", name="Ours", days=90, current=f"not {PASSWORD}")
    assert ("not your current password" in text_of(refused), PersonalToken.objects.count()) == (True, 0)
    secret = desk.makes_a_token().secret
    assert secret not in str(list(PersonalToken.objects.values())) + desk.staff.get("account").text
    assert Entry.objects.filter(action=Action.MADE_TOKEN, user=desk.staff.user).count() == 1


def test_reads_are_audited_once_for_each_resident_without_betraying_who_has_alerts(ward, ada, program):
    bo = ward.admit("Bo")
    ada.has_shown("sad", minutes=5)
    for _ in range(2):
        assert len(program.rows("alerts")) == 1
    entries = Entry.objects.filter(action=Action.READ_BY_TOKEN, user=ward.clinician.user).order_by("pk")
    detail = f"alerts, 2027-01-12 / 2027-01-12, #{PersonalToken.objects.get().pk}"
    assert list(entries.values_list("resident_id", "detail")) == [(ada.pk, detail), (bo.pk, detail)]


def test_the_rate_is_limited_across_all_of_a_persons_tokens(ward, desk, program, monkeypatch):
    monkeypatch.setattr("healthcare.api.limits.ReadingRate.rate", "2/minute")
    answers = [each.get("days") for each in (program, program, desk.makes_a_token())]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 0 < int(answers[-1]["Retry-After"]) <= 60


def test_a_wrong_parameter_is_named(ada, program):
    for wrong, cause in [
        ({"first": "03/04/2026"}, "first"),
        ({"first": "0001-01-01"}, "first"),
        ({"last": "2027-01-11"}, "last is before first"),
        ({"residents": ada.pk}, "residents"),
        ({"resident": "9" * 30}, "resident"),
        ({"resident": 1, "unit": 1}, "not both"),
        ({"resident": [ada.pk, ada.pk + 1]}, "resident: give it only once"),
        ({"limit": 10_001}, "limit"),
        ({"cursor": "page 2"}, "not a cursor"),
    ]:
        answer = program.get("days", **wrong)
        assert (answer.status_code, cause in answer.json()["detail"]) == (400, True), wrong
    for table in TABLES:
        assert program.get(table, cursor=f"1_{ada.pk}_{'9' * 16}_0").json()["rows"] == []

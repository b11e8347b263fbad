from datetime import timedelta

from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.audit.models import Action, Entry
from healthcare.care.models import Assessment, CareAction, Recheck
from healthcare.home.services import add_unit
from healthcare.workflows.services import mark_away
from tests.healthcare.calling import distressed
from tests.healthcare.story import text_of

PAINAD = {"scale": "painad", "breathing": 0, "voice": 1, "face": 2, "body": 1, "consoling": 0}
POLICY = {"recheck_after_minutes": 30, "painad_threshold": 2, "self_report_threshold": 4}
ABBEY = {"other_name": "Abbey <b>", "other_highest": 18, "other_threshold": 3}


def test_a_form_that_is_empty_half_scored_or_out_of_range_saves_nothing(ward, ada):
    for answers, refusal in (
        ({"scale": "painad"}, "Give a score, or tap what was done."),
        ({"scale": "painad", "face": 2, "done": "toilet"}, "A total needs all five."),
        (PAINAD | {"face": 3}, "Nothing is saved yet."),
        ({"scale": "self_report", "self_report": 11}, "Nothing is saved yet."),
        ({"scale": "other", "total": 3, "done": "toilet"}, "Nothing is saved yet."),
    ):
        assert refusal in text_of(ward.caregiver.post("assess", ada.pk, **answers)), answers
    assert (Assessment.objects.count(), CareAction.objects.count()) == (0, 0)


def test_the_homes_own_scale_is_never_compared_with_another(ward, ada):
    for wrong in ({"other_name": "Abbey"}, ABBEY | {"other_threshold": 19}, {"painad_threshold": 11}):
        assert ward.administrator.post("pain-scales", **POLICY | wrong).context["form"].errors
    ward.administrator.post("pain-scales", **POLICY, **ABBEY)
    assert ward.caregiver.post("assess", ada.pk, scale="other", total=19).context["form"].errors
    saved = ward.caregiver.post("assess", ada.pk, **PAINAD | {"scale": "other", "total": 12})
    assert "Saved for Room 1. Abbey <b>: 12 of 18. Check again at 10:30." in text_of(saved)

    ward.administrator.post("pain-scales", **POLICY)
    ward.wait(minutes=30)
    recheck = Recheck.objects.get()
    assert ward.caregiver.get("assess", ada.pk).url == f"/rechecks/{recheck.pk}/"
    assert "cannot say how they looked" in ward.caregiver.sees("recheck", recheck.pk)
    ward.caregiver.post("recheck", recheck.pk, result="relieved", scale="self_report", self_report=0)
    late = text_of(ward.clinician.post("recheck", recheck.pk, result="no_better", scale="painad"))
    for said in ("different scales", "was not saved", "12 of 18"):
        assert said in late
    ward.clinician.post("recheck", recheck.pk, result="no_better", scale="painad", done="pain_relief")
    assert (Recheck.objects.get().result, CareAction.objects.latest("pk").kind) == ("relieved", "pain_relief")


def test_comfortable_now_on_the_wrong_resident_is_taken_back_with_its_score(ward, ada):
    ward.caregiver.post("assess", ada.pk, **PAINAD)
    recheck = Recheck.objects.get()
    ward.caregiver.post("recheck", recheck.pk, result="relieved", scale="self_report", self_report=0)
    assert "It was a mistake" in ward.caregiver.sees("recheck", recheck.pk)
    ward.hire("Other", Role.CAREGIVER, ward.unit).post("recheck", recheck.pk, take_back="")
    assert Recheck.objects.get().result == "relieved"
    ward.caregiver.post("recheck", recheck.pk, take_back="")
    again = Recheck.objects.get()
    assert (again.ended_at, again.remind_at, Assessment.objects.get()) == (None, recheck.due_at, recheck.earlier)


def test_a_pain_note_leads_to_a_score_which_only_its_writer_or_a_clinician_removes(ward, ada):
    assert f'href="/residents/{ada.pk}/pain/score/"' in ward.caregiver.post("note-add", ada.pk, kind="pain").text
    ward.caregiver.post("assess", ada.pk, **PAINAD)
    score = Assessment.objects.get()
    assert ward.hire("Olga", Role.CAREGIVER).post("assessment", ada.pk, score.pk, remove="").status_code == 403
    assert "None yet." in text_of(ward.clinician.post("assessment", ada.pk, score.pk, remove=""))
    changes = Entry.objects.filter(resident_id=ada.pk, action__in=[Action.CHANGED_CARE, Action.REMOVED_NOTE])
    assert [each.detail for each in changes] == ["", "", ""]


def test_someone_called_from_another_unit_sets_a_recheck_but_sees_none_of_the_record(ward, ada, phones):
    helper = phones.caregiver("Helper", add_unit("Harbour"))
    ward.caregiver.post("comforts", ada.pk, text="Her blue shawl")
    alert = distressed(ada)
    assert "Her blue shawl" in ward.caregiver.sees("alert", alert.pk)
    seen = helper.sees("alert", alert.pk) + text_of(helper.post("alert", alert.pk, outcome="pain", done="company"))
    assert "is closed" in seen
    assert not any(word in seen for word in ("shawl", "Score pain", "Check again"))
    assert helper.get("recheck", Recheck.objects.get(actions__kind="company").pk).status_code == 404


def test_a_score_for_someone_still_marked_as_away_says_that_no_recheck_follows(ward, ada):
    mark_away(ada.resident, by=ward.caregiver.user, expected_back_at=timezone.now() + timedelta(hours=1))
    saved = text_of(ward.caregiver.post("assess", ada.pk, **PAINAD))
    assert "PAINAD: 4 of 10. They are marked as away, so Mien sets no recheck." in saved


def test_an_alert_asks_only_for_more_actions_and_then_shows_its_own_recheck_and_no_other(ward, ada):
    alert, staff = distressed(ada), ward.caregiver
    assert "What did you do?" in staff.sees("alert", alert.pk)
    staff.post("assess", ada.pk, **PAINAD, done="pain_relief")
    assert "Did you do anything more?" in staff.sees("alert", alert.pk)
    staff.post("alert", alert.pk, outcome="pain")
    ward.wait(minutes=70)
    assert "Recheck due now" in staff.sees("alert", alert.pk)
    staff.post("recheck", Recheck.objects.get().pk, result="relieved")
    day = f"{timezone.localdate().day} {timezone.localdate():%b}"
    ward.wait(hours=24)
    staff.post("assess", ada.pk, scale="self_report", self_report=9)
    seen = staff.sees("alert", alert.pk)
    assert all(fact in seen for fact in ("Recheck: Comfortable now", f"{day}, 10:"))
    assert not any(fact in seen for fact in ("Recheck at", "9 of 10"))


def test_each_scale_has_a_chart_of_its_own(ward, ada):
    ada.has_shown("neutral", minutes=1)
    for answers in (PAINAD, {"scale": "self_report", "self_report": 7}, {"scale": "self_report", "self_report": 0}):
        ward.caregiver.post("assess", ada.pk, **answers)
        ward.wait(minutes=1)
    charts = ward.clinician.get("resident", ada.pk).context["charts"][1:3]
    assert [(each.title, [cells for *_, cells in each.table.rows]) for each in charts] == [
        ("Pain scores: PAINAD", [[4]]),
        ("Pain scores: Their own rating", [[7], [0]]),
    ]
    assert charts[1].sentence.startswith("The latest score was 0 of 10")

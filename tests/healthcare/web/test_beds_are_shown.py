from healthcare.home.services import add_berth
from healthcare.workflows.services import move


def test_a_shared_room_is_shown_with_the_bed(ward, ada):
    ward.admit("Bo", room=ada.chair.room)
    ada.has_shown("sad", minutes=10)
    alert = ada.open_alert().pk
    for page in [("ward",), ("handover",), ("trends",), ("residents",), ("resident", ada.pk), ("alert", alert)]:
        assert "Room 1, bed 1" in ward.clinician.sees(*page), page
    assert "Room 1, bed 2" in ward.caregiver.sees("ward")

    move({ada.resident: add_berth(ada.chair.room)}, by=ward.administrator.user)
    ward.caregiver.post("alert", alert, outcome="pain")
    ward.wait(minutes=1)
    move({ada.resident: [ada.chair]}, by=ward.administrator.user)
    assert "Room 1, bed A" in ward.caregiver.sees("alert", alert)

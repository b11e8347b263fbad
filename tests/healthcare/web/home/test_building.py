import pytest

from healthcare.home.models import Place, Room, Unit
from tests.healthcare.story import text_of


def test_rooms_are_added_by_the_run_each_with_its_beds_and_chairs(ward):
    ward.administrator.post("rooms-add", ward.unit.pk, names="08-10, 15A, 15A,", berths=2)
    assert "08 09 10 15A" in ward.administrator.sees("building")
    assert sorted(map(str, Place.objects.filter(room__name="15A"))) == [
        f"Room 15A, {place}" for place in ("bed A", "bed B", "chair A", "chair B")
    ]


@pytest.mark.parametrize(
    ("names", "why"), [("2, 1", "already has a room 1"), ("9-3", "runs backwards"), ("2-9999", "from 1 to 200")]
)
def test_rooms_are_added_all_or_none(ward, ada, names, why):
    assert why in text_of(ward.administrator.post("rooms-add", ward.unit.pk, names=names, berths=1))
    assert Room.objects.count() == 1


def test_a_mistake_can_be_removed_but_not_a_room_with_a_history(ward, ada):
    adam = ward.administrator
    adam.post("unit-add", name="Harbor")
    harbour = Unit.objects.get(name="Harbor")
    adam.post("rooms-add", harbour.pk, names="1", berths=1)
    assert "already a unit with this name" in text_of(adam.post("unit", harbour.pk, name="Garden"))
    assert "Remove its rooms first" in text_of(adam.post("unit-remove", harbour.pk))
    adam.post("room-remove", harbour.rooms.get().pk)
    adam.post("unit-remove", harbour.pk)
    assert "stays for the record" in text_of(adam.post("room-remove", ada.chair.room_id))
    assert (Unit.objects.count(), Place.objects.count()) == (1, 2)

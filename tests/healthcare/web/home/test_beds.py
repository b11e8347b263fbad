from tests.healthcare.story import text_of


def test_a_bed_that_was_added_by_mistake_is_removed_on_the_rooms_page(ward, ada):
    room = ada.chair.room
    assert "Remove bed and chair A" in text_of(ward.administrator.post("berth-add", room.pk))
    assert "Remove bed" not in text_of(ward.administrator.post("berth-remove", room.pk, berth="A"))
    assert room.places.count() == 2

from datetime import UTC, datetime

import pytest

from tests.healthcare.story import text_of


@pytest.mark.parametrize(("fold", "hour"), [("0", 0), ("1", 1)])
def test_a_time_in_the_repeated_autumn_hour_is_asked_about_and_then_taken(ward, ada, fold, hour):
    ward.clock.move_to(datetime(2027, 10, 31, 5, tzinfo=UTC))
    note, span = {"kind": "meal", "at": "2027-10-31T02:30"}, {"start": "2027-10-31T02:40", "end": "2027-10-31T02:10"}
    assert "The second, after they went back" in text_of(ward.caregiver.post("note-add", ada.pk, **note))
    ward.caregiver.post("note-add", ada.pk, **note, at_fold=fold)
    assert ada.resident.notes.get().at == datetime(2027, 10, 31, hour, 30, tzinfo=UTC)

    ward.caregiver.post("strike-out", ada.pk, **span, start_fold="0", end_fold="1")
    struck = ada.resident.exclusions.get()
    assert (struck.ends_at - struck.starts_at).seconds == 30 * 60


def test_a_time_in_the_skipped_spring_hour_is_refused_in_plain_words(ward, ada):
    ward.clock.move_to(datetime(2027, 3, 28, 5, tzinfo=UTC))
    assert "no such time" in text_of(ward.caregiver.post("note-add", ada.pk, kind="meal", at="2027-03-28T02:30"))

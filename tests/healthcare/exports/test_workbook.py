import io
import zipfile
from datetime import UTC, datetime

from healthcare.exports.formats import xlsx
from healthcare.timeline.notes import add_note
from healthcare.timeline.services import record
from tests.healthcare.exports.desk import rows_of
from tests.healthcare.story import reading_of


def test_a_workbook_has_real_dates_and_numbers_and_says_what_it_is(ward, desk, ada):
    ada.resident.reference = "007"
    ada.resident.save()
    ada.has_shown("sad", minutes=6)
    book = desk.workbook(ward.unit)
    assert book.sheetnames[:7] == ["About", "Residents", "Days", "Alerts", "Episodes", "Notes", "Slow changes"]
    assert book.sheetnames[7:] == ["Distress found", "Pain scores", "Actions", "Rechecks"]
    [day], [alert], [resident] = (rows_of(book[name]) for name in ("Days", "Alerts", "Residents"))
    assert [day[name] for name in ("coverage", "negative_share", "negative", "model")] == [0.0099, 1, 36, "m-1"]
    assert (f"{day['date']:%d %B}", f"{alert['time']:%H:%M}", alert["closed_at"]) == ("12 January", "10:06", None)
    assert resident["reference"] == "007"
    about = dict(book["About"].values)
    assert (about["Time zone"], about["Model"], about["Coverage"][:4]) == ("Europe/Oslo", "m-1", "1.0%")
    assert any("diagnoses nothing" in (text or "") for _, text in book["About"].values)


def test_nobodys_words_become_a_formula_a_link_or_markup(ward, desk):
    texts = ["=1+1", "{=A1}", "+44 20", "http://example.test/", "<r>&</r>", "007", "TRUE", "李\nÅse"]
    person = ward.admit("=SUM(1,2)")
    ward.home.name = "=Home"
    ward.home.save()
    for text in texts:
        add_note(person.pk, "visit", by=ward.caregiver.user, text=text)
    job = desk.has_made("xlsx", person)
    with zipfile.ZipFile(io.BytesIO(desk.downloads(job))) as parts:
        sheets = b"".join(parts.read(name) for name in parts.namelist() if "worksheets/" in name)
    assert (b"<f>" in sheets, b"<f " in sheets, b"<hyperlink" in sheets) == (False, False, False)
    notes = rows_of(desk.workbook(person)["Notes"])
    assert [(note["resident"], note["text"]) for note in notes] == [("=SUM(1,2)", text) for text in texts]


def test_the_repeated_hour_is_told_apart_and_a_long_table_goes_on_in_another_sheet(desk, ada, monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_ON_A_SHEET", 2)
    record(ada.pk, [(datetime(2026, 10, 25, hour, 30, tzinfo=UTC), reading_of("sad")) for hour in (0, 1, 2)])
    book = desk.workbook(ada, "quarter_hours", first="2026-10-25")
    rows = rows_of(book["Quarter-hours"]) + rows_of(book["Quarter-hours 2"])
    assert [(f"{row['time']:%H:%M}", row["utc_offset"]) for row in rows] == [("02:30", 2), ("02:30", 1), ("03:30", 1)]

"""A backup as a file, and as a snapshot. tests/system/test_moving_house.py restores them."""

import io
from datetime import UTC, datetime

import pytest
from django.apps import apps
from hypothesis import given
from hypothesis import strategies as st

from healthcare.operations.backup import archive, making, rows
from healthcare.operations.backup.archive import BackupError, Header, Table
from tests.healthcare.story import at_once

HEADER = Header(made_at=datetime(2027, 1, 1, tzinfo=UTC), release="1", migrations=[("home", "0001_initial")])
TABLE = Table(model="home.unit", columns=["id", "name"], last_id=7)


def written(*content, header=HEADER):
    archive.write(file := io.BytesIO(), header, content)
    return file.getvalue()


def rows_by_model(file):
    found = {}
    for part in archive.content(file):
        if isinstance(part, Table):
            table = found[part.model] = []
        else:
            table += part
    return found


SMALL = written(TABLE, [[1, "Garden"], [2, "Harbour"]])


@given(st.lists(st.lists(st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text())))
def test_any_values_come_back_as_they_were(batch):
    file = io.BytesIO(written(TABLE, batch))
    assert (archive.verify(file), list(archive.content(file))) == (HEADER, [TABLE, batch])


def test_a_file_cut_short_anywhere_is_refused():
    for length in range(len(SMALL)):
        with pytest.raises(BackupError):
            archive.verify(io.BytesIO(SMALL[:length]))


def test_no_changed_byte_changes_what_is_restored():
    for at in range(len(SMALL)):
        file = io.BytesIO(SMALL[:at] + bytes([SMALL[at] ^ 0x10]) + SMALL[at + 1 :])
        try:
            header = archive.verify(file)
        except BackupError:
            continue
        assert (header, list(archive.content(file))) == (HEADER, list(archive.content(io.BytesIO(SMALL))))


def test_a_later_format_asks_for_the_release_that_made_it():
    later = HEADER.model_copy(update={"version": 2, "release": "9.1"})
    with pytest.raises(BackupError, match=r"needs a newer Mien: 9\.1"):
        archive.verify(io.BytesIO(written(header=later)))


def test_every_table_is_kept_but_those_that_are_named(ward, ada):
    ada.agent.sends("sad")
    ward.caregiver.get("ward")
    models = {model._meta.label_lower: model for model in apps.get_models(include_auto_created=True)}
    assert models.keys() >= making.LEFT_OUT
    assert all(models[label].objects.exists() for label in ("ingest.upload", "sessions.session"))
    expected = {
        label: 0 if label in making.LEFT_OUT else model._base_manager.count() for label, model in models.items()
    }
    making.back_up(file := io.BytesIO())
    assert {label: len(kept) for label, kept in rows_by_model(file).items()} == expected


def test_nothing_that_is_kept_points_at_a_table_that_is_left_out():
    kept = [model for model in apps.get_models() if model._meta.label_lower not in making.LEFT_OUT]
    targets = {
        field.related_model._meta.label_lower for each in kept for field in each._meta.fields if field.is_relation
    }
    assert targets.isdisjoint(making.LEFT_OUT)


def test_it_is_of_one_moment_and_holds_up_nobody(ward, ada, monkeypatch):
    def read_and_admit(model, read=rows.read):
        yield from read(model)
        at_once(lambda: ward.admit("Late", sensor=False))

    monkeypatch.setattr(rows, "read", read_and_admit)
    making.back_up(file := io.BytesIO())
    kept = rows_by_model(file)
    assert [len(kept[label]) for label in ("home.room", "residents.resident", "residents.consent")] == [1, 1, 1]
    assert type(ada.resident).objects.count() > 10

"""A disk that fills up, or a database that cannot be written."""

import shutil
from contextlib import contextmanager

import pytest
from django.core import mail
from django.db import OperationalError
from django.db.backends.utils import CursorWrapper
from django.test import Client

from healthcare.faults import storage
from healthcare.workflows import storage_watch
from healthcare.workflows.storage_watch import StorageWatch
from tests.healthcare.story import PASSWORD


@pytest.fixture(autouse=True)
def technician(phones, settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(storage_watch, "TOLD_AFTER_S", 0)
    phones.add("technician", faults=True)


@contextmanager
def refusing(*statements):
    """In every thread. The `faults` benchmark fills a real disk."""
    execute = CursorWrapper.execute

    def refuse(cursor, sql, params=None):
        if sql.startswith(statements):
            raise OperationalError("database or disk is full")
        return execute(cursor, sql, params)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(CursorWrapper, "execute", refuse)
        yield


def test_a_disk_that_is_nearly_full_is_told_in_good_time(phones, tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "LOW_BYTES", shutil.disk_usage(tmp_path).free + 1e9)
    monkeypatch.setattr(storage, "LOW_SHARE", 1)
    phones.wait(minutes=3, watching=True)
    assert ["nearly full" in each.body for each in mail.outbox] == [True]


def test_when_nothing_can_be_saved_one_web_process_tells_the_phones_and_every_page_says_so(ward):
    processes = [StorageWatch(), StorageWatch()]
    ward.caregiver.get("ward")
    with refusing("INSERT", "UPDATE", "DELETE"):
        for watch in processes * 2:
            watch.look()
        assert Client().get("/healthz").status_code == 503
        assert "Mien is not watching" in ward.caregiver.browser.get("/ward/live/").text
        signing_in = Client().post("/sign-in/", {"username": "cara", "password": PASSWORD})
        assert (signing_in.status_code, "Mien is not watching" in signing_in.text) == (503, True)
    assert ["cannot save to its database" in each.body for each in mail.outbox] == [True]
    processes[0].look()
    assert "Mien is not watching" not in ward.caregiver.sees("ward")


def test_the_phones_are_told_of_a_database_that_cannot_even_be_read():
    (watch := StorageWatch()).look()
    with refusing(""):
        watch.look()
    assert len(mail.outbox) == 1


def test_the_phones_are_told_of_a_clip_store_that_takes_nothing(ward):
    ward.clip_folder.touch()
    StorageWatch().look()
    assert "cannot save clips" in mail.outbox[0].body

import errno
import io

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError

from healthcare.audit import services as audit
from healthcare.audit.models import Action, Entry
from healthcare.home.models import Home
from healthcare.operations import serve
from healthcare.operations.backup import archive
from healthcare.site import data_folder


@pytest.fixture
def home(empty):
    Home.objects.create(name="Linden House")


def said_by(*arguments):
    call_command(*arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def test_a_password_link_leads_to_where_mien_is_being_served(empty, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    with serve.known_at("https://mien.local:8443"):
        assert " https://mien.local:8443/welcome/" in said_by("password_link")
    assert f" {settings.PUBLIC_ADDRESS}/welcome/" in said_by("password_link")


def test_only_a_backup_that_reached_its_disk_counts_as_made(home, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(data_folder.os, "fsync", refuse)
        with pytest.raises(CommandError, match="No space left"):
            said_by("backup", tmp_path / "home.mien")
    assert (list(tmp_path.iterdir()), Entry.objects.count()) == ([], 0)
    assert " database " in said_by("backup", tmp_path / "home.mien")
    assert Entry.objects.get().action == Action.BACKED_UP


def test_a_database_that_takes_no_writes_is_still_backed_up_and_its_fault_is_named(home, tmp_path, monkeypatch):
    def refuse(*_):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(audit, "record", refuse)
    with pytest.raises(CommandError, match=r"disk is full\. `mien doctor`"):
        said_by("backup", tmp_path / "home.mien")
    with (tmp_path / "home.mien").open("rb") as file:
        assert archive.verify(file).migrations

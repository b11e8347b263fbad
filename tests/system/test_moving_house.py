"""`mien backup` and `mien restore`, on the demo's home, which has something in nearly every table."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from harness.installation import PATIENCE_S, environment_with, script
from harness.shell import shell_of
from healthcare.operations.certificates import of_our_own
from healthcare.operations.serve import sole_use_of
from healthcare.site import data_folder
from tests import needs
from tests.system import inside


class Home:
    def __init__(self, stack, folder, **settings):
        self.folder, self.environment = folder, environment_with(MIEN_DATA_DIR=str(folder), **settings)
        self._desk = stack.enter_context(shell_of(self.environment))

    def call(self, function, *arguments):
        return self._desk.submit(function, *arguments).result()

    def mien(self, *arguments, given=b"", status=0):
        command = [script("mien"), *arguments]
        result = subprocess.run(command, env=self.environment, input=given, capture_output=True, timeout=PATIENCE_S)
        assert result.returncode == status, result.stderr.decode()
        return result.stderr.decode() if status else result.stdout


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    with ExitStack() as stack:
        home = Home(stack, tmp_path_factory.mktemp("old"))
        data_folder.create(home.folder)
        seed = [sys.executable, "-m", "healthcare.operations.demo", "http://127.0.0.1:1", home.folder / "agent.toml"]
        subprocess.run(seed, env=home.environment | {"DJANGO_SETTINGS_MODULE": "healthcare.site.settings"}, check=True)
        of_our_own(home.folder / "tls", ["localhost"])
        home.erased_id, home.backup = home.call(inside.add_the_awkward_cases), home.folder / "backup.mien"
        home.mien("backup", home.backup)
        yield home


@pytest.fixture
def new(tmp_path):
    with ExitStack() as stack:
        yield lambda name, **settings: Home(stack, tmp_path / name, **settings)


def test_a_home_moves_from_sqlite_to_postgresql_and_back_with_every_row(old, new):
    old.call(inside.as_after_a_restore)
    expected = old.call(inside.everything)
    *log, of_the_backup_itself = expected.pop("audit.entry")
    assert (bool(log), "backed_up" in of_the_backup_itself) == (True, True)
    assert all(expected[label] for label in ("residents.restingface", "timeline.observation", "timeline.day"))
    with needs.postgresql() as server:
        large, small = new("large", DATABASE_URL=server.url), new("small")

        # What PostgreSQL cannot hold fails the restore near its end, and leaves not even a table.
        shutil.copytree(old.folder, (odd := new("odd")).folder)
        odd.call(inside.rename, 1, "x" * 151)
        refusal = large.mien("restore", "-", given=odd.mien("backup", "-"), status=1)
        assert "refuses a row of residents.resident: value too long" in refusal
        assert (large.call(inside.tables), (large.folder / "tls").exists()) == ([], False)

        shutil.copy(old.folder / "mien.sqlite3", large.folder)
        large.mien("migrate")  # As Compose does before anyone can restore.
        assert b"Mien is not watching" in large.mien("restore", old.backup)
        without_the_setting = new("large").mien("backup", "-", status=1)
        assert "DATABASE_URL is not set, but this home has moved to PostgreSQL" in without_the_setting
        small.mien("restore", "-", given=large.mien("backup", "-"))

        for home in (large, small):
            found = home.call(inside.everything)
            assert found.pop("audit.entry")[: len(log)] == log
            assert [label for label in expected if found[label] != expected[label]] == []
            assert home.call(inside.next_resident_id) == old.erased_id + 1
            assert not home.call(inside.can_rewrite_the_audit_log)
            assert (home.folder / "tls/authority.pem").read_text() == (old.folder / "tls/authority.pem").read_text()


def test_a_backup_is_private_and_replaces_no_file(old):
    assert old.backup.stat().st_mode & 0o777 == 0o600
    assert "exists already" in old.mien("backup", old.backup, status=1)
    assert "No such file or directory" in old.mien("backup", old.folder / "nowhere/backup", status=1)


def test_a_restore_refuses_a_home_a_running_server_and_a_damaged_file(old, new):
    assert "already holds a home" in old.mien("restore", old.backup, status=1)
    empty = new("empty")
    assert "damaged or cut short" in empty.mien("restore", "-", given=old.backup.read_bytes()[:-9], status=1)
    assert "not a file that `mien backup` made" in empty.mien("restore", old.folder / "mien.sqlite3", status=1)
    with sole_use_of(empty.folder):
        assert "Stop that one first" in empty.mien("restore", old.backup, status=1)
    assert "holds no home" in empty.mien("backup", empty.folder / "backup", status=1)
    assert (empty.call(inside.tables), list(empty.folder.glob("*backup*"))) == ([], [])


def test_a_database_with_tables_but_no_home_gives_no_backup(new):
    (empty := new("empty")).mien("migrate")
    assert "holds no home" in empty.mien("backup", "-", status=1)


@pytest.mark.parametrize(("stop", "is_left"), [(signal.SIGTERM, False), (signal.SIGKILL, True)])
def test_a_backup_that_is_killed_leaves_nothing_hidden_and_nothing_for_good(old, tmp_path, stop, is_left):
    with subprocess.Popen([script("mien"), "backup", tmp_path / "monday"], env=old.environment) as backup:
        while backup.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.01)
        backup.send_signal(stop)
    assert [path.name.startswith("monday.") for path in tmp_path.iterdir()] == [True] * is_left

    for path in tmp_path.iterdir():
        os.utime(path, (yesterday := time.time() - 86_400, yesterday))
    with data_folder.new_file(tmp_path / "tuesday"):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["tuesday"]


def test_a_backup_of_an_earlier_release_is_migrated_forward(old, new):
    earlier, later = new("earlier"), new("later")
    shutil.copytree(old.folder, earlier.folder)
    earlier.mien("migrate", "auth", "0001", "--skip-checks")
    earlier.mien("migrate", "otp_totp", "0001", "--skip-checks")
    later.mien("restore", "-", given=earlier.mien("backup", "-"))
    later.mien("migrate", "--check", "--skip-checks")
    assert later.call(inside.everything)["residents.resident"] == old.call(inside.everything)["residents.resident"]

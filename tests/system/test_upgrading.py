"""What the release stored opens whole: its database, a waiting clip and its backup. Its agent is still understood."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.core.management import call_command

from harness.database import queries, seed
from harness.database.rows import Rows, every_row
from harness.installation import THIS_VERSION, eventually, installed, the_release
from harness.shell import call_by_name
from harness.staff import signed_in
from healthcare.site import data_folder
from recognition import SAMPLES
from tests import needs

RENAMED = {
    "alerts_delivery": "delivery_delivery",
    "alerts_fault": "faults_fault",
    "alerts_pulse": "faults_pulse",
    "alerts_target": "delivery_target",
    "residents_sitting": "residents_calibration",
    "sitting_id": "calibration_id",
}
"""The release's name of a table or column, and its name now."""
GROWING_TABLES = {"audit_entry", "auth_permission"}


@dataclass
class OldHome:
    settings: dict[str, str]
    token: str
    rows: Rows
    backup: Path
    rows_in_backup: Rows


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def empty_home(request, tmp_path_factory):
    """Makes the settings of one, each time it is called."""
    with ExitStack() as stack:

        def make():
            data_folder.create(folder := tmp_path_factory.mktemp("home"))
            database = (
                {} if request.param == "sqlite" else {"DATABASE_URL": stack.enter_context(needs.postgresql()).url}
            )
            return {"MIEN_DATA_DIR": str(folder), **database}

        yield make


@pytest.fixture(scope="module")
def old(empty_home):
    settings = empty_home()
    backup = Path(settings["MIEN_DATA_DIR"], "backup.mien")
    with the_release().shell(**settings) as shell:
        token = shell.submit(call_by_name, "harness.release.every_table:fill").result()
        in_backup = shell.submit(call_by_name, "harness.release.every_table:rows_that_a_restore_gives").result()
        shell.submit(call_command, "backup", backup).result()
        rows = shell.submit(every_row).result()
    assert [table for table in rows if not rows[table]] == []
    return OldHome(settings, token, rows, backup, in_backup)


def rows_after(settings, *command):
    with THIS_VERSION.shell(**settings) as shell:
        shell.submit(call_command, *command, verbosity=0).result()
        return shell.submit(every_row).result()


def assert_kept(before, after):
    """A table may have gained columns. Django's list of models follows the models."""
    for table in before.keys() - {"django_content_type"}:
        rows, found = before[table], after[RENAMED.get(table, table)]
        assert table in GROWING_TABLES or found.keys() == rows.keys(), table
        for key, row in rows.items():
            assert {column: found[key][RENAMED.get(column, column)] for column in row} == row, table


def test_its_database_keeps_every_row_and_then_takes_reports_from_its_agent(old):
    assert_kept(old.rows, rows_after(old.settings, "migrate"))

    with installed(**old.settings) as mien, signed_in(mien.address, "clinician", seed.PASSWORD) as clinician:
        assert mien.replay(old.token, [SAMPLES / "chair/sad"], agent=the_release()) == {"face": 1}
        eventually(lambda: mien.call(queries.nothing_waits), "both clips to be read")
        *history, waited, sent = clinician.export(1)
        assert len(history) == 180
        assert {(row["expression"], row["negative"], row["distress"]) for row in history} >= {("sad", "true", "")}
        negative = ("anger", "sad", "disgust")
        assert [row for row in history if (row["negative"] == "true") != (row["expression"] in negative)] == []
        assert [(row["expression"], row["provisional"]) for row in (waited, sent)] == [
            ("surprise", "false"),
            ("sad", "false"),
        ]
        assert "Left hip, when she turns." in clinician.page("/residents/2/", view="week")
        with signed_in(mien.address, "caregiver", seed.PASSWORD) as caregiver:
            assert caregiver.alerted() == ["Zoë 李"]


def test_its_backup_restores_with_every_row(old, empty_home):
    restored = rows_after(empty_home(), "restore", old.backup)
    # The release's own restore deleted the faults. This one ends them.
    (fault,), (pulse,) = old.rows["alerts_fault"].values(), old.rows["alerts_pulse"].values()
    ended = {fault["id"]: fault | {"ends_at": pulse["at"], "told_at": None}}
    assert_kept(old.rows_in_backup | {"alerts_fault": ended}, restored)

"""The server's own tests run on SQLite. Those that rest on triggers, row locks and bulk inserts run again here."""

import subprocess
import sys
from pathlib import Path

from harness.installation import environment_with
from tests import needs


def test_the_audit_log_backdating_and_the_alerts_hold_on_postgresql():
    suites = [
        Path(__file__).parents[1] / "healthcare" / name
        for name in (
            "web/audit",
            "workflows/test_backdating.py",
            "ingest/test_batches.py",
            "ingest/test_permission.py",
            "alerts/test_at_once.py",
            "operations/test_backup.py",
            "exports/test_same_numbers.py",
        )
    ]
    with needs.postgresql() as database:
        command = [sys.executable, "-m", "pytest", "--quiet", "-p", "no:cacheprovider", *suites]
        result = subprocess.run(
            command, env=environment_with(DATABASE_URL=database.url), capture_output=True, text=True
        )
    assert result.returncode == 0, result.stdout

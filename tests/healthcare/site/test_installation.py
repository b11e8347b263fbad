import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from healthcare.site import data_folder

ROOT = Path(__file__).parents[3]


def run(folder, *arguments, **settings):
    environment = {"PATH": os.environ["PATH"], "MIEN_DATA_DIR": str(folder)} | settings
    command = [sys.executable, ROOT / "manage.py", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_with_nothing_configured_it_makes_a_private_folder_with_a_key_and_a_database(tmp_path):
    folder = tmp_path / "mien data"
    assert run(folder, "migrate").returncode == 0
    assert run(folder, "makemigrations", "--check", "--dry-run").returncode == 0
    assert (folder / "mien.sqlite3").is_file()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, folder / "secret-key")] == [0o700, 0o600]


@pytest.mark.parametrize("was_there", [False, True])
def test_the_database_is_private_in_a_folder_that_is_not(tmp_path, was_there):
    database = tmp_path / "mien.sqlite3"
    tmp_path.chmod(0o755)
    if was_there:
        database.touch(0o644)
    assert run(tmp_path, "migrate", "contenttypes", "--skip-checks").returncode == 0
    assert stat.S_IMODE(database.stat().st_mode) == 0o600


def test_the_deployment_check_is_clean_under_production_settings(tmp_path):
    production = {"MIEN_ALLOWED_HOSTS": "mien.example", "MIEN_BEHIND_TLS_PROXY": "true"}
    result = run(tmp_path, "check", "--deploy", "--fail-level=WARNING", **production)
    assert (result.returncode, result.stdout.strip()) == (0, "System check identified no issues (0 silenced).")


def test_a_name_that_others_can_reach_turns_plain_http_off_and_mail_needs_tls(tmp_path):
    names = ("SECURE_SSL_REDIRECT", "SESSION_COOKIE_SECURE", "CSRF_COOKIE_SECURE", "EMAIL_USE_TLS")
    code = f"from django.conf import settings; print({{getattr(settings, name) for name in {names}}})"
    reachable = {"MIEN_ALLOWED_HOSTS": "mien.example", "MIEN_EMAIL_URL": "smtp://mail.example"}
    assert run(tmp_path, "shell", "--no-imports", "-c", code, **reachable).stdout.strip() == "{True}"


def test_processes_that_start_together_agree_on_one_key(tmp_path):
    def start(_):
        data_folder.create(tmp_path)
        return data_folder.secret_key(tmp_path)

    with ThreadPoolExecutor(6) as threads:
        [key] = set(threads.map(start, range(6)))
    assert len(key) >= 50


def test_help_creates_nothing(tmp_path):
    assert run(tmp_path / "mien", "--help").returncode == 0
    assert not (tmp_path / "mien").exists()


def test_help_on_miens_own_commands_loads_no_models(tmp_path):
    result = run(tmp_path, "--help", PYTHONPROFILEIMPORTTIME="1")
    assert ("  backup " in result.stdout, "django.db.models" in result.stderr, "numpy" in result.stderr) == (
        True,
        False,
        False,
    )


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert f"Cannot use the data folder {tmp_path}/file/mien" in run(tmp_path / "file" / "mien", "migrate").stderr


def test_the_web_process_does_not_import_the_model(tmp_path):
    code = "import sys, healthcare.site.urls; print({'numba', 'onnxruntime', 'cv2'} & sys.modules.keys())"
    assert run(tmp_path, "shell", "--no-imports", "-c", code).stdout.strip() == "set()"

import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from healthcare.site import data_folder

ROOT = Path(__file__).parents[3]


def run(folder, *arguments, stdin=None):
    environment = {"PATH": os.environ["PATH"], "MIEN_DATA_DIR": str(folder)}
    command = [sys.executable, ROOT / "manage.py", *arguments]
    return subprocess.run(command, env=environment, stdin=stdin, capture_output=True, text=True)


def test_with_nothing_configured_it_makes_a_private_folder_with_a_key_and_a_database(tmp_path):
    folder = tmp_path / "mien data"
    assert run(folder, "migrate").returncode == 0
    assert run(folder, "makemigrations", "--check", "--dry-run").returncode == 0
    assert (folder / "mien.sqlite3").is_file()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, folder / "secret-key")] == [0o700, 0o600]


def test_the_script_in_the_docs_sets_up_a_home_that_can_be_signed_in_to(tmp_path):
    script = tmp_path / "first.py"
    script.write_text((ROOT / "docs/setting-up.md").read_text().split("```")[1].removeprefix("python"))
    run(tmp_path, "migrate")
    with script.open() as stdin:
        password = run(tmp_path, "shell", stdin=stdin).stdout.split()[-1]
    code = f"print(User.objects.get().check_password({password!r}), Consent.objects.count())"
    assert run(tmp_path, "shell", "-v0", "-c", code).stdout.strip() == "True 1"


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


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert f"Cannot use the data folder {tmp_path}/file/mien" in run(tmp_path / "file" / "mien", "migrate").stderr


def test_the_web_process_does_not_import_the_model(tmp_path):
    code = "import sys, healthcare.site.urls; print({'numba', 'onnxruntime', 'cv2'} & sys.modules.keys())"
    assert run(tmp_path, "shell", "--no-imports", "-c", code).stdout.strip() == "set()"

"""`mien doctor` on installations that are broken, each in ways of its own."""

import subprocess
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from harness.installation import environment_with, free_port, script
from healthcare.delivery.models import Target
from healthcare.faults import liveness
from healthcare.operations import serve
from healthcare.operations.certificates import of_our_own, of_the_home
from healthcare.operations.doctor import OF_THE_HOME, machine
from healthcare.operations.processes import StartError
from healthcare.residents.services import hold_consents
from recognition.model_file import SHIPPED, ModelFile


def doctor(folder, **settings):
    environment = environment_with(MIEN_DATA_DIR=str(folder), MIEN_MODEL="no-such-model", **settings)
    result = subprocess.run([script("mien"), "doctor"], env=environment, capture_output=True, text=True)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    return " ".join((result.stdout + result.stderr).split())


def verdicts():
    return {subject: finding.verdict for subject, check in OF_THE_HOME.items() for finding in check()}


def test_with_no_installation_it_says_so_and_makes_none(tmp_path):
    said = doctor(tmp_path / "mien", MIEN_DEBUG="true")
    assert all(each in said for each in ("Set MIEN_DATA_DIR", "Start `mien serve`", "Unset MIEN_DEBUG", "MIEN_MODEL"))
    assert not (tmp_path / "mien").exists()


@pytest.mark.parametrize(("content", "remedy"), [(b"", "Run `mien migrate`"), (b"rubbish" * 99, "Restore a backup")])
def test_an_unmigrated_or_damaged_database(tmp_path, content, remedy):
    (tmp_path / "mien.sqlite3").write_bytes(content)
    assert remedy in doctor(tmp_path)


def test_every_service_that_is_down_is_named_at_once_and_no_password_is(tmp_path):
    nobody = f"127.0.0.1:{free_port()}"
    s3 = {"MIEN_S3_URL": f"http://{nobody}/home", "MIEN_S3_ACCESS_KEY": "mien", "MIEN_S3_SECRET_KEY": "hunter2"}
    urls = {"DATABASE_URL": "postgres", "REDIS_URL": "redis", "MIEN_EMAIL_URL": "smtp"}
    said = doctor(tmp_path, **s3, **{name: f"{scheme}://mien:hunter2@{nobody}/0" for name, scheme in urls.items()})
    assert all(
        each in said for each in ("Start PostgreSQL", "Start Redis", "Check MIEN_S3_URL", "Check MIEN_EMAIL_URL")
    )
    assert "hunter2" not in said


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"MIEN_S3_URL": "http://store.invalid/home"}, "Clips cross no network in the clear"),
        ({"MIEN_S3_URL": "https://store.invalid/home"}, "needs MIEN_S3_ACCESS_KEY"),
        ({"MIEN_SECRET_KEY_FILE": "no-such-file"}, "no-such-file"),
    ],
)
def test_a_setting_that_cannot_be_used_is_named(tmp_path, settings, cause):
    assert cause in doctor(tmp_path, **settings)


def test_a_running_home_is_judged_by_its_database(ward, ada):
    for queue in liveness.STALE_AFTER:
        liveness.record_pulse(queue)
    ada.agent.sends("sad")
    assert verdicts() == {"workers": "ok", "alerts": "warn", "sensors": "ok", "backup": "warn"}
    ward.wait(minutes=3)
    hold_consents()
    Target.objects.create(name="Phone", channel="email", failing_since=timezone.now())
    broken = {"workers": "WRONG", "alerts": "WRONG", "sensors": "warn", "consents": "WRONG", "backup": "warn"}
    assert verdicts() == broken


@pytest.mark.parametrize(("days", "verdict"), [(700, "ok"), (800, "warn"), (830, "WRONG")])
def test_a_certificate_is_noticed_before_it_runs_out(tmp_path, settings, days, verdict):
    settings.DATA_DIR = tmp_path
    of_our_own(tmp_path / "tls", ["localhost"])
    with time_machine.travel(timedelta(days=days)):
        assert [finding.verdict for finding in machine.certificate()] == [verdict]


@pytest.mark.parametrize(("issued_days_ago", "verdict"), [(0, "ok"), (830, "WRONG")])
def test_the_homes_own_certificate_is_judged_and_not_its_issuer_or_an_earlier_one(
    tmp_path, settings, issued_days_ago, verdict
):
    settings.DATA_DIR = tmp_path
    with time_machine.travel(timedelta(days=issued_days_ago - 830)):
        of_our_own(tmp_path / "tls", ["localhost"])
    with time_machine.travel(timedelta(days=-issued_days_ago)):
        theirs = of_our_own(tmp_path / "theirs", ["localhost"])
    (chain := tmp_path / "chain.pem").write_bytes(theirs.chain.read_bytes() + theirs.trusted.read_bytes())
    of_the_home(tmp_path / "tls", chain, theirs.key)
    assert [finding.verdict for finding in machine.certificate()] == [verdict]


def test_a_model_that_could_never_alert_is_not_served(tmp_path, settings):
    shipped = ModelFile.load(SHIPPED / "network.npz")
    settings.RECOGNITION_MODEL = tmp_path / "calm.npz"
    ModelFile(shipped.manifest.model_copy(update={"distress": ()}), shipped.arrays).save(settings.RECOGNITION_MODEL)
    [result] = machine.model()
    assert "could never alert" in str(result)
    with pytest.raises(StartError, match=r"MIEN_MODEL .* could never alert"):
        serve.check_model()

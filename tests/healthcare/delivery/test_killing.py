"""Real processes, a real broker, and real mail and web servers."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.db import connection
from django.utils import timezone

from harness.installation import PATIENCE_S, environment_with, eventually
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Channel, Delivery
from healthcare.faults import liveness
from tests.healthcare.calling import distressed


@pytest.fixture
def running(tmp_path, settings, inbox):
    server = os.environ["DATABASE_URL"].rpartition("/")[0] if connection.vendor == "postgresql" else "sqlite://"
    environment = environment_with(
        DJANGO_SETTINGS_MODULE="healthcare.site.settings",
        DATABASE_URL=f"{server}/{connection.settings_dict['NAME']}",
        MIEN_DATA_DIR=str(tmp_path),
        MIEN_SECRET_KEY=settings.SECRET_KEY,
        MIEN_EMAIL_URL=f"smtp://127.0.0.1:{settings.EMAIL_PORT}",
    )

    @contextmanager
    def run(*arguments):
        command = [sys.executable, "-m", "tests.healthcare.delivery.process", timezone.now().isoformat(), *arguments]
        with subprocess.Popen(command, env=environment, cwd=Path(__file__).parents[3]) as process:
            try:
                yield process
            finally:
                process.kill()

    return run


@pytest.fixture
def channels(phones, receiver):
    phones.add("hook", level=Level.CAREGIVERS, channel=Channel.WEBHOOK, address=receiver.url)
    phones.add("desk", level=Level.CAREGIVERS)


@pytest.mark.parametrize(
    ("step", "before", "in_all"),
    [("before claim", 0, 1), ("after claim", 0, 1), ("after send", 1, 2), ("after record", 1, 1)],
)
def test_a_worker_killed_between_two_steps_loses_nothing(
    ada, phones, channels, inbox, receiver, running, step, before, in_all
):
    distressed(ada)
    phones.woken.clear()
    with running("alerts", step) as worker:
        assert worker.wait(PATIENCE_S) == -signal.SIGKILL
    assert (len(inbox), len(receiver.requests)) == (before, before)
    phones.wait(minutes=4)
    assert (len(inbox), len(receiver.requests)) == (in_all, in_all)
    assert len({each["Message-ID"] for each in inbox}) == 1
    assert len({each.headers["webhook-id"] for each in receiver.requests}) == 1
    assert Delivery.objects.filter(sent_at__isnull=False).count() == 2


def test_a_channel_that_hangs_holds_up_no_other_and_a_kill_meanwhile_loses_nothing(
    ward, phones, channels, inbox, receiver, running
):
    for number in range(10):
        distressed(ward.admit(f"Resident {number}", sensor=False))
    phones.woken.clear()
    receiver.may_answer.clear()
    with running("alerts"):
        eventually(lambda: len(inbox) == 10 and receiver.requests, "the e-mails")
    assert not Delivery.objects.filter(target__name="hook", sent_at__isnull=False).exists()
    receiver.may_answer.set()
    phones.wait(minutes=4)
    assert len({each.headers["webhook-id"] for each in receiver.requests}) == 10
    assert not Delivery.objects.waiting().exists()


def test_a_web_process_alone_notices_that_the_scheduler_is_dead_and_says_so(ward, phones, inbox, running):
    phones.add("technician", faults=True)
    liveness.expect_pulses()
    ward.wait(minutes=1)
    with running("web"):
        eventually(lambda: inbox, "the message")
    assert "Mien's scheduler has stopped." in inbox[0].get_content()

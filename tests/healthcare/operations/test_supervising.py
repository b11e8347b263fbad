import os
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from harness.installation import environment_with, eventually
from healthcare.operations import processes, programs
from healthcare.operations.processes import Program, Supervisor

ONE_PULSE = """
import os, pathlib, time
pathlib.Path(os.environ["MIEN_PULSE_FILE"]).touch()
pathlib.Path(__file__).with_name(f"{os.getpid()}.started").touch()
time.sleep(600)
"""
SLOW_TASK = """
import pathlib, time
from healthcare.site import celery_app, pulse
pulse.EVERY_S = 0.05

@celery_app.task
def wait():
    while pathlib.Path(__file__).with_name("hold").exists():
        time.sleep(0.05)
"""


def test_a_program_whose_pulse_stops_is_replaced_and_one_without_a_pulse_is_left_alone(tmp_path):
    (tmp_path / "stuck.py").write_text(ONE_PULSE)
    (tmp_path / "steady.py").write_text("import time; time.sleep(600)")
    supervisor, steady = Supervisor(os.environ | {"PYTHONPATH": str(tmp_path)}, tmp_path), Program("steady", "steady")
    supervisor.start(Program("stuck", "stuck", stuck_after_s=0.5), steady)
    try:
        eventually(lambda: list(tmp_path.glob("*.started")), "it to start")
        [first], steady_one = tmp_path.glob("*.started"), supervisor._children[steady]
        supervisor.mend()
        os.kill(int(first.stem), 0)

        time.sleep(0.5)
        supervisor.mend()
        with pytest.raises(ProcessLookupError):
            os.kill(int(first.stem), 0)
        eventually(lambda: len(list(tmp_path.glob("*.started"))) == 2, "another to start")
        assert steady_one.poll() is None
    finally:
        supervisor.stop()


def test_a_worker_is_not_blamed_for_a_scheduler_that_is_stuck(tmp_path, monkeypatch):
    (tmp_path / "stuck.py").write_text(ONE_PULSE)
    supervisor = Supervisor(os.environ | {"PYTHONPATH": str(tmp_path)}, tmp_path)
    worker = Program("worker", "stuck", stuck_after_s=0.3)
    scheduler = replace(worker, name="scheduler", gives_work=True)
    supervisor.start(worker, scheduler)
    try:
        eventually(lambda: len(list(tmp_path.glob("*.started"))) == 2, "both to start")
        supervisor.mend()
        before = dict(supervisor._children)
        monkeypatch.setattr(processes, "LATE_AFTER_S", 0.1)
        time.sleep(0.4)
        supervisor.mend()
        assert [before[each].poll() is None for each in (worker, scheduler)] == [True, False]
    finally:
        supervisor.stop()


def test_a_workers_pulse_goes_on_while_it_runs_tasks_and_only_then(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_TASK)
    pulse, hold = tmp_path / "pulse", tmp_path / "hold"
    environment = environment_with(MIEN_DATA_DIR=str(tmp_path), MIEN_PULSE_FILE=str(pulse), MIEN_SECRET_KEY="test")
    environment["PYTHONPATH"] = os.pathsep.join([str(tmp_path), *sys.path])

    def beats():
        eventually(pulse.exists, "a pulse")
        pulse.unlink()

    def has_stopped():
        pulse.unlink(missing_ok=True)
        time.sleep(0.5)
        return not pulse.exists()

    with subprocess.Popen([*programs.EXPORTS.command, "--include=slow"], env=environment) as worker:
        try:
            beats()
            assert has_stopped()
            hold.touch()
            send = "import slow; slow.wait.apply_async(queue='exports')"
            subprocess.run([sys.executable, "-c", send], env=environment, check=True)
            for _ in range(3):
                beats()
            hold.unlink()
            eventually(has_stopped, "the pulse to stop")
        finally:
            hold.unlink(missing_ok=True)
            worker.terminate()


def test_the_scheduler_gives_each_worker_two_tasks_before_it_would_count_as_stuck(settings):
    for worker, queue in (
        (programs.reader(1), "upkeep"),
        (programs.ALERTS, "deliveries"),
        (programs.EXPORTS, "exports"),
    ):
        tasks = [each for each in settings.CELERY_BEAT_SCHEDULE.values() if each["options"]["queue"] == queue]
        assert min(each["schedule"].seconds for each in tasks) < worker.stuck_after_s / 2


def test_each_queue_has_one_kind_of_worker(settings):
    workers = (programs.reader(1), programs.ALERTS, programs.EXPORTS)
    options = [each for worker in workers for each in worker.arguments if each.startswith("--queues=")]
    taken = [queue for each in options for queue in each.removeprefix("--queues=").split(",")]
    assert sorted(taken) == sorted(settings.CELERY_TASK_QUEUES)

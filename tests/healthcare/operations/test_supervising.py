import os
import time
from types import SimpleNamespace

import pytest
import time_machine

from harness.installation import eventually
from healthcare.operations import processes, programs
from healthcare.operations.processes import Program, Supervisor
from healthcare.site.pulse import is_getting_on

ONE_PULSE = """
import os, pathlib, time
pathlib.Path(os.environ["MIEN_PULSE_FILE"]).touch()
pathlib.Path(__file__).with_name(f"{os.getpid()}.started").touch()
time.sleep(600)
"""


def test_a_program_whose_pulse_stops_is_replaced_and_one_without_a_pulse_is_left_alone(tmp_path, monkeypatch):
    (tmp_path / "stuck.py").write_text(ONE_PULSE)
    (tmp_path / "steady.py").write_text("import time; time.sleep(600)")
    supervisor, steady = Supervisor(os.environ | {"PYTHONPATH": str(tmp_path)}, tmp_path), Program("steady", "steady")
    supervisor.start(Program("stuck", "stuck"), steady)
    try:
        eventually(lambda: list(tmp_path.glob("*.started")), "it to start")
        [first], steady_one = tmp_path.glob("*.started"), supervisor._children[steady]
        supervisor.mend()
        os.kill(int(first.stem), 0)

        monkeypatch.setattr(processes, "STUCK_AFTER_S", 0)
        supervisor.mend()
        with pytest.raises(ProcessLookupError):
            os.kill(int(first.stem), 0)
        eventually(lambda: len(list(tmp_path.glob("*.started"))) == 2, "another to start")
        assert steady_one.poll() is None
    finally:
        supervisor.stop()


@pytest.mark.parametrize(
    ("began_s_ago", "limit_s", "began_another", "expected"),
    [
        (100, None, False, True),
        (130, None, False, False),
        (130, None, True, True),
        (130, 1800, False, True),
        (None, None, False, False),
    ],
)
@time_machine.travel(1e9, tick=False)
def test_a_worker_is_stuck_when_nothing_that_it_took_begins_or_ends(began_s_ago, limit_s, began_another, expected):
    began, task = began_s_ago and time.time() - began_s_ago, SimpleNamespace(time_limit=limit_s)
    request = SimpleNamespace(time_start=began, time_limits=(None, None), task=task)
    assert is_getting_on([request], began_another=began_another, has_messages=lambda: False) is expected


@pytest.mark.parametrize("has_messages", [False, True])
def test_an_idle_worker_is_stuck_if_messages_wait_for_it(has_messages):
    assert is_getting_on([], began_another=False, has_messages=lambda: has_messages) is not has_messages


def test_each_queue_has_one_kind_of_worker(settings):
    workers = (programs.reader(1), programs.ALERTS, programs.EXPORTS)
    options = [each for worker in workers for each in worker.arguments if each.startswith("--queues=")]
    taken = [queue for each in options for queue in each.removeprefix("--queues=").split(",")]
    assert sorted(taken) == sorted(settings.CELERY_TASK_QUEUES)

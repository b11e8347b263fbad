from datetime import timedelta

import time_machine

from devices.clock import SteadyClock


def test_setting_the_time_between_two_runs_moves_nothing(tmp_path):
    first = SteadyClock(tmp_path / "clock")
    first.remember()
    with time_machine.travel(first() + timedelta(days=400)):
        second = SteadyClock(tmp_path / "clock")
    assert (first.resumed, second.resumed) == (False, True)
    assert abs(second() - first()) < timedelta(hours=1)


def test_after_a_restart_of_the_computer_it_does_not_claim_to_know_the_time(tmp_path):
    (tmp_path / "clock").write_text("another-boot 2027-03-01T12:00:00+00:00")
    assert not SteadyClock(tmp_path / "clock").resumed

import shutil
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import pytest

from devices import wire
from devices.spool import MAX_AGE, Spool, claim
from recognition.errors import InputError
from tests.devices.room import START


def add(spool, **after):
    at = START + timedelta(**after)
    spool.add(wire.Report(id=uuid4(), captured_at=at, sent_at=at, sight="nobody"), b"")


def waiting(folder):
    paths = (path for path in folder.iterdir() if path.name != "dropped")
    return sorted((wire.decode(path.read_bytes())[0].captured_at - START).total_seconds() for path in paths)


def test_a_full_spool_drops_its_oldest_and_counts_them(tmp_path):
    spool = Spool(tmp_path, max_bytes=550)
    for second in range(5):
        add(spool, seconds=second)
    assert (waiting(tmp_path), spool.dropped) == ([3, 4], 3)


@pytest.mark.parametrize("later_s", [MAX_AGE.total_seconds() + 1, -1])
def test_a_report_that_is_too_old_or_from_the_future_is_dropped(tmp_path, later_s):
    spool = Spool(tmp_path)
    add(spool)
    add(spool, seconds=later_s)
    assert (waiting(tmp_path), spool.dropped) == ([later_s], 1)


def test_what_a_kill_left_half_written_is_cleared_away(tmp_path):
    add(Spool(tmp_path))
    (tmp_path / "a.partial").write_bytes(b"MIEN")
    (tmp_path / "b.report").write_bytes(b"")
    assert (len(Spool(tmp_path)), waiting(tmp_path)) == (1, [0])


def test_a_spool_that_cannot_be_written_counts_its_losses(tmp_path):
    spool = Spool(tmp_path)
    add(spool)
    shutil.rmtree(tmp_path)
    add(spool, seconds=10)
    assert spool.read(spool.newest()) is None
    assert (len(spool), spool.dropped) == (0, 2)


def test_two_agents_cannot_share_a_spool(tmp_path):
    with claim(tmp_path, ["a"]), pytest.raises(InputError, match="Another agent"), claim(tmp_path, ["b"]):
        pass


def test_a_new_token_never_sends_the_old_ones_clips(tmp_path):
    with claim(tmp_path, ["old", "kept"]) as (old, kept):
        add(Spool(old))
        add(Spool(kept))
    with claim(tmp_path, ["new", "kept"]) as (new, _):
        assert (waiting(old), waiting(new), waiting(kept)) == ([], [], [0])
        assert new.stat().st_mode & 0o077 == 0


def test_reports_of_unknown_age_are_dropped_and_the_count_outlasts_a_restart(tmp_path):
    add(Spool(tmp_path))
    Spool(tmp_path, ages_known=False)
    assert (waiting(tmp_path), Spool(tmp_path).dropped) == ([], 1)


def test_on_a_full_disk_the_oldest_report_makes_way_for_the_newest(tmp_path, monkeypatch):
    def write_two_at_most(path, body):
        return write(Path("/dev/full") if len(waiting(tmp_path)) == 2 else path, body)

    write, spool = Path.write_bytes, Spool(tmp_path)
    monkeypatch.setattr(Path, "write_bytes", write_two_at_most)
    for second in range(3):
        add(spool, seconds=second)
    assert (waiting(tmp_path), spool.dropped) == ([1, 2], 1)

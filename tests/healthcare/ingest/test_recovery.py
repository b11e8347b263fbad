"""The database is the truth: whatever happens to broker or worker, an acknowledged clip is read once."""

import pytest
from django.utils import timezone

from healthcare.ingest import clip_store, rules, services, tasks
from healthcare.ingest.models import Upload
from tests.healthcare.story import at_once


def test_a_clip_that_came_while_the_broker_was_down_is_read_after_the_sweep(ward, ada):
    ward.broker.is_down = True
    ada.agent.sends("sad")
    ward.broker.is_down = False
    ward.wait(seconds=20)
    ward.sweep()
    ward.work()
    assert ada.observed() == ["sad"]


def test_a_clip_whose_worker_was_killed_is_read_once_the_claim_runs_out(ward, ada):
    ada.agent.sends("sad")
    services.claim(Upload.objects.get().pk)
    ward.work()
    assert ada.observed() == []
    ward.wait(seconds=31)
    ward.sweep()
    ward.work()
    assert (ada.observed(), ward.stored_clips()) == (["sad"], [])


def test_two_workers_woken_for_one_clip_read_it_once(ward, ada):
    ada.agent.sends("sad")
    upload_id = Upload.objects.get().pk
    at_once(lambda: tasks.read_clip(upload_id), lambda: tasks.read_clip(upload_id))
    assert (ward.recogniser.clips_read, ada.observed()) == (1, ["sad"])


def test_a_clip_that_crashes_the_reader_becomes_a_fault_and_is_deleted(ward, ada):
    ada.agent.sends("poison")
    for _ in range(rules.MAX_ATTEMPTS):
        with pytest.raises(RuntimeError):
            ward.work()
        ward.wait(seconds=31)
        ward.sweep()
    ward.work()
    assert (ada.observed(), ward.stored_clips()) == (["error"], [])


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"MIEN")])
def test_a_lost_or_damaged_file_becomes_a_fault(ward, ada, damage):
    ada.agent.sends("sad")
    damage(ward.stored_clips()[0])
    ward.work()
    assert (ada.observed(), ward.stored_clips()) == (["error"], [])


def test_reminders_of_a_waiting_clip_grow_rarer(ward, ada):
    ada.agent.sends("sad")
    for _ in range(60):
        ward.wait(seconds=10)
        ward.sweep()
    assert 3 <= len(ward.broker.messages) <= 7


def test_the_sweep_deletes_a_file_that_nothing_waits_for_and_no_other(ward, ada):
    ada.agent.sends("sad")
    waiting = ward.stored_clips()
    clip_store.save(b"left by a crash")
    ward.clock.move_to(waiting[0].stat().st_mtime + 5)
    Upload.objects.update(captured_at=timezone.now())
    ward.sweep()
    assert len(ward.stored_clips()) == 2, "its row may be about to be written"
    ward.wait(minutes=2)
    ward.sweep()
    assert ward.stored_clips() == waiting

"""The database is the truth: whatever happens to broker or worker, an acknowledged clip is read once."""

from contextlib import suppress
from datetime import timedelta

import pytest
from django.utils import timezone

from healthcare.ingest import clip_store, rules, services, tasks
from healthcare.ingest.models import Receipt, Upload
from healthcare.ingest.services import claim_batch
from tests.healthcare.story import at_once


def test_a_clip_that_came_while_the_broker_was_down_is_read_after_the_sweep(ward, ada):
    ward.broker.is_down = True
    ada.agent.sends("sad")
    ward.broker.is_down = False
    ward.wait(seconds=20)
    ward.sweep()
    ward.work()
    assert ada.observed() == ["sad"]


def test_uploads_do_not_each_wait_for_a_broker_that_is_down(ward, ada):
    ward.broker.is_down = True
    ada.agent.sends("sad", seconds=20)
    ward.broker.is_down = False
    ada.agent.sends("sad", seconds=10)
    assert ward.broker.messages == []
    ada.shows("sad", seconds=10)
    assert ada.observed() == ["sad"] * 3


def test_a_clip_whose_worker_was_killed_is_read_once_the_claim_runs_out(ward, ada):
    ada.agent.sends("sad")
    services.claim_batch(timezone.now())
    ward.work()
    assert ada.observed() == []
    ward.wait(seconds=11)
    ward.sweep()
    ward.work()
    assert (ada.observed(), ward.stored_clips()) == (["sad"], [])


def test_a_clip_that_was_waiting_at_the_upgrade_from_0_1_is_read(ward, ada):
    ada.agent.sends("sad")
    Upload.objects.get().receipt().save()
    Upload.objects.update(report_id=None)
    ward.work()
    assert (ada.observed(), Receipt.objects.count()) == (["sad"], 1)


def test_two_workers_woken_for_one_clip_read_it_once(ward, ada):
    ada.agent.sends("sad")
    at_once(tasks.read_waiting, tasks.read_waiting)
    assert (ward.recogniser.clips_read, ada.observed()) == (1, ["sad"])


def test_a_clip_that_crashes_the_reader_holds_up_no_other_and_becomes_a_fault(ward, ada):
    ada.agent.sends("poison", seconds=10)
    ada.agent.sends("sad")
    for _ in range(rules.MAX_ATTEMPTS):
        ward.work()
        assert ada.observed() == ["sad"]
        ward.wait(seconds=11)
        ward.sweep()
    ward.work()
    assert (ada.observed(), ward.stored_clips()) == (["error", "sad"], [])


class Killed(BaseException):
    """Like a segmentation fault, nothing in the worker catches it."""


def test_a_clip_that_kills_the_worker_costs_the_rest_of_its_batch_one_retry(ward, ada, monkeypatch):
    bo, read = ward.admit("Bo"), ward.recogniser.read

    def dying(clip, resting):
        try:
            return read(clip, resting)
        except RuntimeError:
            raise Killed from None

    def round_of_work():
        for _ in range(3):
            with suppress(Killed):
                tasks.read_waiting()
        ward.wait(seconds=11)

    monkeypatch.setattr(ward.recogniser, "read", dying)
    bo.agent.sends("happy", seconds=10)
    ada.agent.sends("poison")
    bo.agent.sends("sad")
    round_of_work()
    bo.agent.sends("neutral")
    round_of_work()
    assert (ada.observed(), bo.observed()) == ([], ["happy", "sad", "neutral"])
    round_of_work()
    round_of_work()
    assert (ada.observed(), ward.stored_clips()) == (["error"], [])


def test_one_file_that_cannot_be_opened_holds_up_no_other(ward, ada):
    for number, look in enumerate(["happy", "sad", "neutral"]):
        ada.agent.sends(look, seconds=20 - 10 * number)
    broken = ward.clip_folder / Upload.objects.order_by("pk")[1].clip_name
    broken.unlink()
    broken.mkdir()
    with pytest.raises(clip_store.StoreError):
        tasks.read_waiting()
    tasks.read_waiting()
    assert (ada.observed(), Upload.objects.get().attempts) == (["happy", "neutral"], 0)


def test_a_store_that_is_out_of_reach_for_a_while_costs_no_clip(ward, ada):
    ada.agent.sends("sad")
    away = ward.clip_folder.rename(ward.clip_folder.with_name("away"))
    ward.clip_folder.touch()
    for _ in range(2 * rules.MAX_ATTEMPTS):
        with pytest.raises(clip_store.StoreError):
            tasks.read_waiting()
        ward.wait(seconds=11)
    ward.clip_folder.unlink()
    away.rename(ward.clip_folder)
    ward.work()
    assert ada.observed() == ["sad"]


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"MIEN")])
def test_a_lost_or_damaged_file_becomes_a_fault(ward, ada, damage):
    ada.agent.sends("sad")
    damage(ward.stored_clips()[0])
    ward.work()
    assert (ada.observed(), ward.stored_clips()) == (["error"], [])


def test_a_long_queue_takes_few_messages_and_they_are_enough(ward, ada):
    for number in range(65):
        ada.agent.sends("happy", seconds=10 * number)
    assert len(ward.broker.messages) < 20
    ward.work()
    assert len(ada.observed()) == 65


def test_a_clip_whose_message_was_lost_is_read_with_the_next(ward, ada):
    ada.agent.sends("sad")
    ward.broker.messages.clear()
    ada.shows("happy", seconds=10)
    assert ada.observed() == ["sad", "happy"]


def test_after_two_days_nothing_is_left_of_a_clip_that_cannot_be_read(ward, ada):
    ada.shows("happy", seconds=10)
    ada.agent.sends("sad")
    ward.clock.move_to(timezone.now() + rules.TOO_OLD_AFTER + timedelta(seconds=1))
    assert claim_batch(timezone.now())
    ward.wait(seconds=20)
    ward.sweep()
    assert (Receipt.objects.count(), Upload.objects.count(), ward.stored_clips()) == (0, 0, [])


def test_the_sweep_deletes_a_file_that_nothing_waits_for_and_no_other(ward, ada):
    ada.agent.sends("sad")
    waiting = ward.stored_clips()
    clip_store.save(b"left by a crash")
    ward.wait(seconds=5)
    ward.sweep()
    assert len(ward.stored_clips()) == 2, "its row may be about to be written"
    ward.wait(minutes=2)
    ward.sweep()
    assert ward.stored_clips() == waiting

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from harness.installation import eventually
from healthcare.alerts import episodes
from healthcare.ingest import rules, tasks
from healthcare.ingest.models import Upload
from healthcare.residents import exclusions
from healthcare.residents.services import hold_consents, lock
from healthcare.timeline.models import Day, QuarterHour
from healthcare.workflows.services import erase, move, withdraw_consent
from tests.healthcare.story import body_of


def test_ten_clips_take_no_more_queries_than_one(ward, ada):
    def queries_for(people):
        ward.wait(seconds=10)
        for person in people:
            person.agent.sends("neutral")
        with CaptureQueriesContext(connection) as queries:
            tasks.read_waiting()
        assert all(person.observed()[-1] == "neutral" for person in people)
        return len(queries)

    assert queries_for([ward.admit(f"Resident {number}") for number in range(10)]) == queries_for([ada])


def test_a_batch_is_counted_for_each_resident_and_day_apart(ward, ada):
    bo = ward.admit("Bo")
    for person, look, hours in [(ada, "sad", 0), (bo, "happy", 0), (ada, "happy", 24), (bo, "sad", 1)] * 2:
        person.agent.sends(look, hours=hours)
        ward.wait(seconds=10)
    ward.work()
    days = Day.objects.order_by("resident", "date").values_list("resident", "expressions")
    assert list(days) == [(ada.pk, {"happy": 2}), (ada.pk, {"sad": 2}), (bo.pk, {"happy": 2, "sad": 2})]
    assert list(QuarterHour.objects.values_list("readable", flat=True)) == [2] * 4


@pytest.mark.parametrize("stop", [withdraw_consent, exclusions.pause])
def test_consent_is_checked_again_after_the_batch_is_read(ward, ada, stop):
    bo = ward.admit("Bo")
    ada.agent.sends("sad")
    bo.agent.sends("sad")
    ward.recogniser.while_reading = lambda: (
        ward.recogniser.clips_read == 2 and stop(ada.resident, by=ward.caregiver.user)
    )
    ward.work()
    assert (ada.observed(), bo.observed(), ward.stored_clips()) == ([], ["sad"], [])


def test_a_resident_who_is_erased_during_the_reading_harms_no_other_clip(ward, ada):
    bo = ward.admit("Bo")
    ada.agent.sends("sad")
    bo.agent.sends("sad")
    ward.recogniser.while_reading = lambda: ward.recogniser.clips_read == 2 and erase(ada.resident, by=None)
    ward.work()
    assert (bo.observed(), ward.stored_clips()) == (["sad"], [])


def test_a_clip_that_has_waited_is_not_even_read_if_its_moment_is_now_refused(ward, ada):
    ada.agent.sends("sad")
    ward.wait(seconds=3)
    hold_consents()
    ward.work()
    assert (ward.recogniser.clips_read, ward.stored_clips()) == (0, [])


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one lock for everyone.")
def test_a_resident_who_is_locked_holds_up_nobody_else_in_the_batch(ward, ada):
    def read():
        tasks.read_waiting()
        connection.close()

    bo = ward.admit("Bo")
    ada.agent.sends("sad")
    bo.agent.sends("sad")
    with ThreadPoolExecutor() as threads, transaction.atomic():
        lock(ada.pk)
        reading = threads.submit(read)
        eventually(bo.observed, "the other resident's observation")
        assert ada.observed() == []
    reading.result()
    assert ada.observed() == ["sad"]


def test_a_lone_clip_is_read_at_once_and_a_stream_twice_a_second(ward, ada):
    start_s = timezone.now().timestamp()
    for _ in range(12):
        ada.agent.sends("neutral")
        ward.clock.shift(timedelta(seconds=rules.GATHER_S / 4))
    assert [at_s - start_s for _, (at_s,) in ward.broker.messages] == [0, 0.5, 1, 1.5]


def test_a_result_that_cannot_be_stored_holds_up_no_other(ward, ada, monkeypatch):
    bo, recount = ward.admit("Bo"), episodes.recount
    monkeypatch.setattr(episodes, "recount", lambda whose, *span: 1 / (whose != ada.pk) and recount(whose, *span))
    for person in (ada, bo):
        person.agent.sends("sad")
    tasks.read_waiting()
    assert (ada.observed(), bo.observed()) == ([], ["sad"])


def test_a_slow_batch_is_stored_before_its_claim_runs_out(ward):
    people = [ward.admit(f"Resident {number}") for number in range(6)]
    for person in people:
        person.agent.sends("sad")
    overdue = []

    def slowly():
        ward.wait(seconds=2)
        overdue.extend(Upload.objects.filter(attempts__gt=0, claimed_until__lte=timezone.now()))

    ward.recogniser.while_reading = slowly
    tasks.read_waiting()
    assert (overdue, ward.recogniser.clips_read, [each.observed() for each in people]) == ([], 6, [["sad"]] * 6)


def test_a_repeat_of_a_clip_that_a_backdated_swap_discarded_goes_to_nobody(ward, ada):
    bo, body = ward.admit("Bo"), body_of("sad")
    ada.agent.post(body)
    ward.wait(seconds=5)
    swap = {one.resident: list(other.chair.room.places.all()) for one, other in ((ada, bo), (bo, ada))}
    move(swap, by=ward.administrator.user, since=timezone.now() - timedelta(minutes=5))
    ada.agent.post(body)
    ward.work()
    assert ada.observed() == bo.observed() == []

"""Exports that a worker makes: who gets them, what ends them, and what is left behind."""

import os
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from harness.installation import eventually
from healthcare.audit.models import Action, Entry
from healthcare.exports import file_store, orders, scratch, streaming, tasks, worker
from healthcare.exports.formats import fhir
from healthcare.exports.models import Job
from healthcare.home.services import add_unit
from healthcare.workflows.services import erase, move
from healthcare.workflows.striking import not_the_resident
from tests.healthcare.exports.desk import Desk, read_csv
from tests.healthcare.story import local, text_of


class Killed(BaseException):
    """Nothing in the worker handles it, as nothing handles SIGKILL."""


def kill():
    raise Killed


@pytest.fixture
def midway(monkeypatch):
    """Has something happen once a Bundle's first rows are written."""
    stream = fhir.stream

    def arrange(happening):
        def interrupted(*arguments):
            for count, chunk in enumerate(stream(*arguments)):
                if count == 1:
                    happening()
                yield chunk

        monkeypatch.setattr(fhir, "stream", interrupted if happening else stream)

    return arrange


def test_an_export_waits_shows_its_progress_is_downloaded_and_goes_after_a_day(ward, desk, ada, midway):
    assert "Waiting to start" in text_of(desk.asks_for("fhir", ada, first="2027-01-05", last="2027-01-12"))
    assert [queue for queue, _ in ward.export_broker.messages] == ["exports"]
    midway(lambda: ward.wait(seconds=2))
    progress = []
    with pytest.MonkeyPatch.context() as patch:
        save = file_store.save
        patch.setattr(file_store, "save", lambda *what: (progress.append(desk.staff.sees("exports-live")), save(*what)))
        desk.worker_works()
    assert "11% made" in progress[0]

    job = Job.objects.get()
    assert len(desk.downloads(job)) == job.size
    assert "Ada" not in desk.staff.get("export-download", job.pk)["Content-Disposition"]
    assert list(
        Entry.objects.filter(resident_id=ada.pk, user=ward.clinician.user)
        .order_by("pk")
        .values_list("action", flat=True)
    )[:2] == [
        Action.EXPORTED,
        Action.DOWNLOADED_EXPORT,
    ]
    ward.wait(hours=23)
    tasks.sweep()
    assert file_store.names() == {job.file}
    ward.wait(hours=1)
    assert desk.staff.get("export-download", job.pk).status_code == 404
    tasks.sweep()
    assert (file_store.names(), Job.objects.count()) == (set(), 0)


def test_a_long_csv_or_one_that_finds_the_process_busy_goes_to_the_worker_and_is_the_same(desk, ada, monkeypatch):
    ada.has_shown("sad", minutes=1)
    slow_reader = desk.asks_for("csv", ada, "observations")
    head = next(slow_reader.streaming_content)
    while_busy = desk.has_made("csv", ada, "observations")
    streamed = head + slow_reader.getvalue()
    assert len(read_csv(streamed)[0]) == 6
    assert desk.downloads(while_busy) == streamed == desk.asks_for("csv", ada, "observations").getvalue()
    monkeypatch.setattr(streaming, "MOST_OBSERVATIONS", 5)
    assert desk.has_made("csv", ada, "observations") != while_busy


def test_only_its_maker_gets_it_and_only_while_they_could_export_everyone_in_it(ward, desk, ada):
    ward.admit("Bo")
    job = desk.has_made("fhir", ward.unit)
    colleague = Desk(ward, ward.hire("Colleen", "clinician"))
    assert colleague.staff.get("export-download", job.pk).status_code == 404
    assert "You have no exports" in colleague.staff.sees("exports")
    assert desk.staff.get("export-download", job.pk).status_code == 200
    move({ada.resident: [ward.spare_chair(add_unit("Harbour"))[0]]}, by=ward.administrator.user)
    assert desk.staff.get("export-download", job.pk).status_code == 404


def test_erasure_deletes_every_file_that_holds_the_resident_and_no_other(ward, desk, ada):
    bo = ward.admit("Bo")
    hers, units, his = (desk.has_made("fhir", whose) for whose in (ada, ward.unit, bo))
    erase(ada.resident, by=ward.administrator.user)
    assert file_store.names() == {his.file}
    assert [desk.staff.get("export-download", job.pk).status_code for job in (hers, units, his)] == [404, 404, 200]
    page = desk.staff.sees("exports")
    assert ("Ada" in page, "struck out or erased" in page) == (False, True)


def test_striking_out_deletes_the_file_but_not_while_the_page_is_still_asking(ward, desk, ada):
    ada.has_shown("happy", minutes=2)
    job = desk.has_made("fhir", ada)
    span = {"start": local(minutes=5), "end": local(minutes=0)}
    assert ward.caregiver.post("strike-out", ada.pk, **span).context["form"].question
    assert desk.downloads(job)
    ward.caregiver.confirms("strike-out", ada.pk, **span)
    assert (file_store.names(), Job.objects.get().state) == (set(), Job.State.OUTDATED)


@pytest.mark.parametrize("when", ["while it is written", "while it is saved"])
def test_what_is_struck_out_while_an_export_is_made_never_reaches_anyone(ward, desk, ada, midway, monkeypatch, when):
    ada.has_shown("happy", minutes=2)

    def strike():
        not_the_resident(ada.resident, timezone.now() - timedelta(hours=1), timezone.now(), by=ward.caregiver.user)

    if when == "while it is written":
        midway(strike)
    else:
        save = file_store.save
        monkeypatch.setattr(file_store, "save", lambda *what: (strike(), save(*what)))
    assert (desk.has_made("fhir", ada).state, file_store.names()) == (Job.State.OUTDATED, set())


def test_cancelling_stops_the_worker(ward, desk, ada, midway):
    midway(lambda: (desk.staff.post("export-delete", Job.objects.get().pk), ward.wait(seconds=2)))
    desk.asks_for("fhir", ada)
    desk.worker_works()
    assert (Job.objects.count(), file_store.names()) == (0, set())


def test_an_export_whose_worker_is_killed_is_made_again_and_leaves_no_stray_file(ward, desk, ada):
    with pytest.MonkeyPatch.context() as patch:
        save = file_store.save
        patch.setattr(file_store, "save", lambda *what: (save(*what), kill()))
        with pytest.raises(Killed):
            desk.has_made("fhir", ada)
    tasks.sweep()
    assert ward.export_broker.messages == []
    ward.wait(minutes=4)
    tasks.sweep()
    desk.worker_works()
    job = Job.objects.get()
    assert (job.state, file_store.names()) == (Job.State.READY, {job.file})


def test_one_that_kills_every_worker_is_given_up(ward, desk, ada, midway):
    midway(kill)
    desk.asks_for("fhir", ada)
    for _ in range(3):
        with pytest.raises(Killed):
            desk.worker_works()
        ward.wait(minutes=4)
        tasks.sweep()
    assert (ward.export_broker.messages, "could not be made" in desk.staff.sees("exports")) == ([], True)


def test_a_worker_in_one_long_step_is_not_taken_for_dead(ward, desk, ada, midway, monkeypatch):
    def long_step():
        ward.wait(minutes=10)
        eventually(lambda: Job.objects.get().heard_at == timezone.now(), "the worker's pulse")
        tasks.sweep()

    monkeypatch.setattr(worker, "PULSE_S", 0.05)
    midway(long_step)
    job = desk.has_made("fhir", ada)
    assert (job.state, job.attempts) == (Job.State.READY, 1)


def test_a_worker_that_was_taken_for_dead_leaves_its_successors_file_alone(ward, desk, ada, midway):
    def overtaken():
        midway(None)
        ward.wait(minutes=4)
        tasks.sweep()
        desk.worker_works()

    midway(overtaken)
    job = desk.has_made("fhir", ada)
    assert (job.state, job.attempts, file_store.names()) == (Job.State.READY, 2, {job.file})


def test_a_broker_that_was_down_only_delays_it_and_a_repeated_message_does_nothing(ward, desk, ada):
    ward.export_broker.is_down = True
    desk.asks_for("fhir", ada)
    ward.wait(minutes=3)
    assert "has stopped" in desk.staff.sees("exports")
    ward.export_broker.is_down = False
    tasks.sweep()
    tasks.sweep()
    desk.worker_works()
    assert (Job.objects.get().attempts, len(file_store.names())) == (1, 1)


def test_a_full_disk_and_the_time_limit_each_end_it_with_a_reason(ward, desk, ada, midway, tmp_path):
    (tmp_path / "exports").write_text("Not a folder")
    desk.has_made("fhir", ada)
    assert "could not be made" in desk.staff.sees("exports")
    midway(lambda: ward.clock.shift(worker.TIME_LIMIT + timedelta(seconds=1)))
    desk.has_made("fhir", ada)
    assert "took too long" in desk.staff.sees("exports")


def test_too_many_rows_or_exports_are_refused_at_once(desk, ada, monkeypatch):
    for _ in range(5):
        desk.asks_for("pdf", ada)
    assert "5 exports on their way" in text_of(desk.asks_for("pdf", ada))
    monkeypatch.setattr(orders, "MOST_IN_A_REPORT", 0)
    assert "residents at most" in text_of(desk.asks_for("pdf", ada))
    monkeypatch.setitem(orders.FILE_TYPES, "xlsx", replace(orders.FILE_TYPES["xlsx"], most_rows=50))
    assert "about 98 rows, and this kind of file takes 50" in text_of(desk.asks_for("xlsx", ada, "quarter_hours"))
    assert Job.objects.count() == Entry.objects.filter(action=Action.EXPORTED).count() == 5


def test_a_killed_workers_scratch_folder_is_deleted_and_a_living_ones_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    dies = "import os; from healthcare.exports import scratch\nwith scratch.folder(): os.kill(os.getpid(), 9)"
    subprocess.run([sys.executable, "-c", dies], env=os.environ | {"TMPDIR": str(tmp_path)})
    with scratch.folder() as in_use:
        assert len(list(tmp_path.iterdir())) == 2
        scratch.delete_abandoned()
        assert list(tmp_path.iterdir()) == [in_use]
    assert list(tmp_path.iterdir()) == []

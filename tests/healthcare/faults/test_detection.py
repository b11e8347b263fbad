from datetime import timedelta

import pytest
from django.core import mail
from django.utils import timezone

from devices.wire import Sight
from healthcare.accounts.models import Role
from healthcare.delivery.models import Channel, Delivery
from healthcare.delivery.targets import answer_test, send_test
from healthcare.faults import detection, liveness, tasks
from healthcare.faults import services as faults
from healthcare.faults.models import Fault, FaultKind
from healthcare.home.services import add_unit
from healthcare.residents.models import Exclusion, QuietHours
from healthcare.sensors.models import Sensor
from healthcare.timeline.services import record
from healthcare.workflows import services as workflows
from healthcare.workflows import standby
from healthcare.workflows.tasks import call, delete_expired
from tests.healthcare.calling import ADDRESS, distressed
from tests.healthcare.story import reading_of

ROUND = timedelta(seconds=20)


@pytest.fixture(autouse=True)
def technician(phones):
    phones.add("technician", faults=True)


@pytest.fixture
def ada(ada):
    """She has just been seen, and her agent has yet to be heard from."""
    record(ada.pk, [(timezone.now(), reading_of("neutral"))])
    return ada


def told():
    return [message.body.removesuffix(f"\n{ADDRESS}/faults/") for message in mail.outbox]


def current():
    return list(Fault.objects.current().values_list("kind", flat=True))


def stands_in():
    for sender in standby.stand_in():
        sender.join()


def test_a_silent_sensor_is_a_fault_and_one_message_until_it_is_back(ward, ada, phones):
    ada.agent.greets()
    phones.wait(seconds=100, every=ROUND, watching=True)
    assert current() == []
    phones.wait(minutes=10, watching=True)
    assert told() == ["Sensor is silent or broken: Room 1 (Garden)."]
    assert "Room 1 · Garden Check the sensor's power" in ward.administrator.sees("faults")
    assert "No faults" in ward.hire("Harry", Role.CAREGIVER, add_unit("Harbour")).sees("faults")
    ada.agent.greets()
    detection.look_for_faults()
    assert "No faults" in ward.administrator.sees("faults")


def test_an_agent_whose_camera_is_broken_is_a_fault_too(ada):
    ada.agent.greets(sight=Sight.SENSOR_FAULT, fault="unplugged")
    detection.look_for_faults()
    assert current() == [FaultKind.SENSOR]


def test_a_network_outage_is_one_message_not_forty(ward, phones):
    for _ in range(40):
        ward.wait(seconds=2)
        ward.spare_chair()[1].greets()
    phones.wait(minutes=6, every=ROUND, watching=True)
    [message] = told()
    assert message.endswith("Room 4 (Garden), Room 5 (Garden) and 35 more.")


def test_a_sensor_that_comes_and_goes_is_one_message_and_a_blip_is_none(ward, ada, phones):
    ada.agent.greets()
    phones.wait(seconds=160, every=ROUND, watching=True)
    assert (current(), told()) == ([FaultKind.SENSOR], [])
    for _ in range(10):
        ada.agent.greets()
        phones.wait(minutes=4, watching=True)
    assert len(told()) == 1
    for _ in range(2):
        ward.wait(minutes=61)
        ada.agent.greets()
        detection.look_for_faults()
    phones.wait(minutes=4, watching=True)
    assert len(told()) == 2


def test_a_fault_that_was_mended_and_is_back_for_good_is_told_again(ward, ada, phones):
    for minutes, messages in [(4, 1), (11, 1), (30, 2)]:
        ada.agent.greets()
        phones.wait(minutes=minutes, watching=True)
        assert len(told()) == messages


def test_an_alert_that_reaches_no_phone_is_told_to_whoever_takes_faults(ward, ada, phones):
    gina = phones.caregiver("gina", on_duty=False)
    alert = distressed(ada)
    phones.wait(minutes=12, watching=True)
    assert told() == ["An alert is reaching no phone: Room 1 (Garden)."]
    gina.post("alert-going", alert.pk)
    detection.look_for_faults()
    assert current() == []


def test_an_alert_that_reaches_a_phone_is_no_fault_until_the_last_duty_ends(ward, ada, phones):
    gina = phones.caregiver("gina")
    distressed(ada)
    phones.wait(minutes=17, watching=True)
    gina.post("duty-end")
    phones.wait(minutes=7, watching=True)
    assert FaultKind.UNREACHED not in current()
    assert not any("reaching no phone" in message for message in told())
    phones.wait(minutes=2, watching=True)
    assert told()[-1] == "An alert is reaching no phone: Room 1 (Garden)."


def test_faults_that_keep_coming_are_told_after_five_minutes():
    now = timezone.now()
    untold = [Fault(kind=FaultKind.SENSOR, starts_at=now - timedelta(minutes=ago)) for ago in range(6)]
    assert (faults.is_time_to_tell(untold[:5], now), faults.is_time_to_tell(untold, now)) == (False, True)


def test_a_reader_that_is_stuck_is_one_message(ada, phones):
    for _ in range(5):
        ada.agent.sends("neutral")
        phones.wait(minutes=1, watching=True)
    assert told() == ["Mien is behind with its reading."]


def test_a_reader_that_is_dead_is_noticed_with_no_clip_waiting(ward, phones):
    liveness.expect_pulses()
    phones.wait(minutes=3)
    assert liveness.stalled(timezone.now()) == [FaultKind.READING]


@pytest.mark.parametrize("what", [FaultKind.SCHEDULER, FaultKind.ALERT_WORKER])
def test_the_web_process_says_what_is_dead_and_makes_the_calls_itself(ward, ada, phones, what):
    phones.caregiver("gina")
    senior = phones.caregiver("senior", senior=True)
    distressed(ada)
    stands_in()
    assert told() == []
    for _ in range(6):
        ward.wait(minutes=1)
        if what == FaultKind.ALERT_WORKER:
            tasks.pulse()
        stands_in()
    assert sorted(message.to[0] for message in mail.outbox) == [
        "gina@home.test",
        "senior@home.test",
        "technician@home.test",
    ]
    assert f"{what.label}. Calls may come late." in senior.sees("ward")
    phones.wait(seconds=20, every=ROUND, watching=True)
    assert (current(), len(told())) == ([], 3)


def test_a_restart_is_no_fault_whichever_task_runs_first(ward, phones):
    liveness.expect_pulses()
    ward.wait(hours=1)
    tasks.look_for_faults()
    phones.wait(minutes=2, every=ROUND, watching=True)
    assert told() == []


def test_a_failing_channel_is_told_through_the_others(phones, receiver):
    receiver.status = 500
    send_test(phones.add("hook", level=1, faults=True, channel=Channel.WEBHOOK, address=receiver.url))
    phones.wait(minutes=4, watching=True)
    assert told() == ["A phone is not getting its messages."]
    assert Delivery.objects.filter(kind="fault").count() == 1


def is_unseen():
    Sensor.objects.update(last_contact_at=timezone.now())
    detection.look_for_faults()
    return FaultKind.UNSEEN in current()


def test_a_resident_unseen_for_a_day_is_a_fault_and_one_message_through_any_pause(ward, ada, phones):
    ward.wait(hours=23, minutes=55)
    assert not is_unseen()
    ward.wait(minutes=20)
    assert is_unseen()
    ward.caregiver.post("pause", ada.pk)
    ward.wait(minutes=1)
    assert is_unseen()
    phones.send()
    assert told() == ["No face seen for a day: Room 1 (Garden)."]
    assert "No face seen for a day: Room 1 (Garden)." in ward.caregiver.sees("ward")
    ward.wait(minutes=30)
    ada.shows("neutral", seconds=10)
    assert not is_unseen()


@pytest.mark.parametrize(
    "why", ["away", "just back", "no consent", "new consent", "no sensor", "all quiet", "left", "outage"]
)
def test_someone_whom_mien_could_not_or_may_not_see_is_not_unseen(ward, why):
    bo = ward.admit("Bo", consent="consent" not in why, sensor=why != "no sensor")
    now, hour = timezone.now(), timedelta(hours=1)
    if why in ("away", "just back"):
        ends_at = now - hour if why == "just back" else None
        Exclusion.objects.create(
            resident=bo.resident, why="away", starts_at=now - 9 * hour, ends_at=ends_at, expected_back_at=now
        )
    elif why == "new consent":
        ward.record_consent(bo.resident, since=now - hour)
    elif why == "all quiet":
        hours = {"weekdays": list(range(7)), "from_time": "12:00", "to_time": "11:00"}
        QuietHours.objects.create(resident=bo.resident, starts_at=now - 72 * hour, **hours)
    elif why == "left":
        workflows.discharge(bo.resident, by=ward.administrator.user)
    elif why == "outage":
        room = bo.chair.room
        Fault.objects.create(kind=FaultKind.SENSOR, subject=room.pk, room=room, starts_at=now - 23 * hour)
    assert not is_unseen()
    ward.admit("Control")
    assert is_unseen()


def test_the_heartbeat_goes_out_only_while_all_is_running(ward, phones, receiver, settings, caplog):
    tasks.heartbeat()
    settings.HEARTBEAT_URL, receiver.status = receiver.url, 302
    liveness.expect_pulses()
    tasks.heartbeat()
    phones.wait(minutes=3)
    tasks.heartbeat()
    assert [request.path for request in receiver.requests] == ["/s3cret"]
    assert ("Could not send the heartbeat" in caplog.text, "s3cret" in caplog.text) == (True, False)


def test_a_fault_is_kept_and_its_old_messages_are_not(ward, ada, phones):
    ada.agent.greets()
    phones.wait(minutes=4, watching=True)
    faults.keep([])
    for days, left in [(29, 1), (2, 0)]:
        ward.wait(days=days)
        delete_expired()
        assert (Fault.objects.count(), Delivery.objects.count()) == (1, left)


def test_a_fault_that_comes_back_leaves_the_earlier_one_on_record(ward):
    for found in ([faults.FaultKey(FaultKind.DISK)], []) * 2:
        faults.keep(found)
        ward.wait(minutes=5)
    assert [fault.ends_at - fault.starts_at for fault in Fault.objects.all()] == [timedelta(minutes=5)] * 2


def test_the_time_for_which_the_server_was_off_is_on_record_and_no_current_fault(ward, phones):
    for minutes in (0, 1, 90, 1):
        ward.wait(minutes=minutes)
        call()
    [off] = Fault.objects.all()
    assert (off.kind, off.ends_at - off.starts_at) == (FaultKind.OFF, timedelta(minutes=90))


def test_the_time_that_a_restore_loses_is_an_outage(ward, phones):
    call()
    ward.wait(hours=20)
    faults.after_restore()
    [off] = Fault.objects.all()
    assert (off.kind, off.ends_at - off.starts_at) == (FaultKind.OFF, timedelta(hours=20))


def test_a_home_with_no_shared_phone_is_warned(ward, phones):
    answer_test(phones.caregiver("gina").user.targets.get())
    assert "While nobody is on duty, alerts reach no phone." in ward.administrator.sees("targets")
    phones.add("desk", level=1)
    assert "reach no phone" not in ward.administrator.sees("targets")

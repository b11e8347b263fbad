from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from healthcare.api.metrics import token
from healthcare.delivery.models import Target


def scrape():
    text = Client().get("/metrics", headers={"Authorization": f"Bearer {token()}"}).text
    assert "Ada" not in text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return {" ".join([each.name.removeprefix("mien_"), *each.labels.values()]): each.value for each in samples}


def test_they_follow_a_clip_from_the_queue_to_its_observation(ward, ada):
    ada.agent.sends("sad")
    ward.wait(seconds=42)
    waiting = scrape()
    ward.work()
    read = scrape()
    names = ("queue_age_seconds clips", "clips waiting", "recent_observations read", "sensors in_contact")
    assert [[when[name] for name in names] for when in (waiting, read)] == [[42, 1, 0, 1], [0, 0, 1, 1]]
    ward.wait(minutes=6)
    assert [scrape()[name] for name in ("recent_observations read", "sensors silent")] == [0, 1]


def test_failed_deliveries_are_counted_by_channel(ward):
    for failures in (2, 3):
        Target.objects.create(name="Ada's phone", channel="email", failures=failures)
    assert scrape()["delivery_failures_total email"] == 5


def test_no_other_token_opens_them(ward, ada):
    for wrong in ("", "Bearer ", f"Bearer {ada.agent.token}", f"Bearer {token()}x", "Bearer é"):
        assert Client().get("/metrics", headers={"Authorization": wrong}).status_code == 401

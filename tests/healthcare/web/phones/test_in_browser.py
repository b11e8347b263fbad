"""Chromium runs the real service worker. Only its link to its maker's push service is replaced, by ours."""

import json

import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from healthcare.alerts import services
from healthcare.delivery import outbox
from healthcare.delivery.models import Delivery, Target
from healthcare.operations.certificates import of_our_own
from tests.healthcare.calling import distressed
from tests.healthcare.pushing import Subscription
from tests.healthcare.web.browsing import sign_in
from tests.needs import chromium

OUR_PUSH_SERVICE = """
const held = () => localStorage.held ? {toJSON: () => JSON.parse(localStorage.held), unsubscribe() {}} : null;
PushManager.prototype.getSubscription = async () => held();
PushManager.prototype.subscribe = async ({applicationServerKey}) => {
    const {endpoint, ...keys} = await subscribeWith(applicationServerKey.toBase64({alphabet: "base64url"}));
    localStorage.held = JSON.stringify({endpoint, keys});
    return held();
};
"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
    .map(({title, body, silent}) => [title, body, silent]).sort()"""
# Nothing can tap a notification here, so the worker gets the event, and its request for a window is caught.
TAP = """async (tag) => {
    const [notification] = await registration.getNotifications({tag});
    const event = new NotificationEvent("notificationclick", {notification});
    return new Promise((opened) => {
        [clients.openWindow, event.waitUntil] = [opened, (done) => done.finally(opened)];
        dispatchEvent(event);
    });
}"""


@pytest.fixture
def phone(empty, live_server, monkeypatch, tmp_path):
    """With a profile, since a private window allows no notifications. No name but localhost resolves."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path / "profile",
            executable_path=chromium(),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"],
            base_url=live_server.url,
            viewport={"width": 390, "height": 844},
        )
        context.add_init_script(OUR_PUSH_SERVICE)
        expect.set_options(timeout=20_000)
        yield context.pages[0]
        context.close()
        connections.close_all()


def test_a_phone_from_its_first_test_to_its_last_permission(ward, ada, phones, push_service, phone, settings, tmp_path):
    def push(message):
        """Done once the worker has confirmed it, which it does after showing it."""
        with phone.context.expect_event("response", lambda response: response.url.endswith(message["receipt"])):
            to = {"origin": origin, "registrationId": registrations[0]["registrationId"]}
            devtools.send("ServiceWorker.deliverPushMessage", to | {"data": json.dumps(message)})
        return message

    def arrives():
        phones.send()
        [subscription] = push_service.subscriptions.values()
        return push(subscription.messages.pop())

    settings.TRUSTED_CERTIFICATE = of_our_own(tmp_path, ["localhost"]).trusted
    devtools, registrations = phone.context.new_cdp_session(phone), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda news: registrations.extend(news["registrations"]))
    devtools.send("ServiceWorker.enable")
    phone.expose_function("subscribeWith", lambda key: Subscription(push_service, key.rstrip("=")).form)
    phone.context.grant_permissions(["notifications"])
    sign_in(phone, ward.caregiver)
    origin = phone.evaluate("location.origin")
    assert devtools.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}

    phone.get_by_role("link", name="This phone", exact=True).click()
    phone.get_by_role("button", name="Alert this phone").click()
    expect(phone.get_by_text("Needs a test")).to_be_visible()
    test, [worker] = arrives(), phone.context.service_workers
    phone.goto(worker.evaluate(TAP, test["tag"]))
    phone.get_by_role("button", name="Answer the test").click()
    expect(phone.get_by_text("Mien can reach Cara")).to_be_visible()

    alert = distressed(ada)
    call = arrives()
    assert phone.evaluate(SHOWN) == [["Mien: Room 1, Garden", "Please go to Room 1, Garden.", False]]
    assert alert.deliveries.get().received_at
    services.answer(alert, by=ward.caregiver.user)
    news = arrives()
    assert phone.evaluate(SHOWN) == [["Mien: Room 1, Garden", "Someone is going to Room 1, Garden.", True]]
    phones.wait(minutes=15)
    arrives()
    push(news)
    assert [body for _, body, _ in phone.evaluate(SHOWN)] == ["Please go to Room 1, Garden."]
    assert worker.evaluate(TAP, call["tag"]) == f"{origin}/alerts/{alert.pk}/"

    phone.goto("/faults/")
    outbox.write(Target.objects.all(), Delivery.Kind.FAULT, text="The disk is full.")
    assert worker.evaluate(TAP, arrives()["tag"]) == phone.url

    phone.context.route("**/ward/", lambda route: route.abort())
    phone.goto("/ward/")
    expect(phone.get_by_role("heading", name="This screen is not watching")).to_be_visible()
    assert worker.evaluate("async () => [...await caches.keys(), ...await indexedDB.databases()]") == []

    phone.context.clear_permissions()
    with phone.expect_response("**/this-phone/lost/"):
        phone.goto("/this-phone/")
    assert "no longer allows notifications" in ward.administrator.sees("target", Target.objects.get().pk)

    devtools.send("Emulation.setUserAgentOverride", {"userAgent": "Mozilla/5.0 (iPhone; CPU iPhone OS 18_7)"})
    phone.reload()
    expect(phone.get_by_text("First add Mien to the Home Screen")).to_be_visible()
    expect(phone.get_by_text("Trust Mien's certificate", exact=True)).to_be_visible()

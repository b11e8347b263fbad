"""Phones for the story's home, and the servers that stand for them."""

from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event

from django.core import mail
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.alerts import services
from healthcare.delivery import targets, tasks
from healthcare.delivery.models import Channel, Target
from healthcare.faults import tasks as faults
from healthcare.workflows import tasks as scheduled
from tests.healthcare.story import PASSWORD

ADDRESS = "https://mien.test"


def distressed(person, *, trial=False):
    """As the rule does at each moment at which it holds."""
    evidence = {"distressed_since": timezone.now(), "readable": 60, "negative": 50, "usual_share": None}
    return services.open_alert(person.pk, **evidence, trial=trial)


def signs_in(staff):
    browser = Client()
    browser.post(reverse("sign-in"), {"username": staff.user.username, "password": PASSWORD})
    return browser


class Phones:
    """Each is an e-mail address in its name. The scheduler and the alerts' worker run only while the story waits."""

    def __init__(self, ward):
        self.ward, self.woken, self.rang = ward, [], []
        self.began = timezone.now()

    def add(self, name, *, channel=Channel.EMAIL, address=None, **details):
        return targets.save(Target(name=name, channel=channel, **details), address=address or f"{name}@home.test")

    def caregiver(self, name, unit=None, *, senior=False, on_duty=True):
        staff = self.ward.hire(name, Role.CAREGIVER, unit)
        staff.user.memberships.update(senior=senior)
        self.add(name, user=staff.user)
        if on_duty:
            signs_in(staff)
        return staff

    def wake(self, arguments, queue):
        assert queue == "deliveries"
        self.woken.append(arguments)

    def send(self):
        while self.woken:
            tasks.deliver(*self.woken.pop(0))
        minute = (timezone.now() - self.began) / timedelta(minutes=1)
        self.rang += [(minute, message.to[0].partition("@")[0]) for message in mail.outbox[len(self.rang) :]]

    def wait(self, *, every=timedelta(minutes=1), watching=False, **duration):
        self.send()
        for _ in range(timedelta(**duration) // every):
            self.ward.clock.shift(every)
            scheduled.call()
            if watching:
                faults.pulse()
                faults.look_for_faults()
            self.send()

    def called(self):
        """Who was sent something, by the minute of the story."""
        self.send()
        return {minute: sorted(name for at, name in self.rang if at == minute) for minute, _ in self.rang}


class Receiver(ThreadingHTTPServer):
    """Keeps what it is sent, and answers with `status` once `may_answer` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}/s3cret"
        self.requests, self.status, self.may_answer = [], 200, Event()
        self.may_answer.set()

    def handle_error(self, request, client_address):
        """Senders are killed, and hang up."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        self.server.may_answer.wait()
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *arguments):
        pass

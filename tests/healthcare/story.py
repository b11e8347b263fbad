"""A small home whose tests read like a shift. All is real but the clock, the broker and the model."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from html import unescape
from itertools import count
from threading import Barrier
from zoneinfo import ZoneInfo

import numpy as np
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags
from django.utils.text import slugify
from django_otp import DEVICE_ID_SESSION_KEY
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice
from kombu.exceptions import OperationalError

from devices import wire
from healthcare.accounts.models import Role, User
from healthcare.accounts.services import add_user
from healthcare.alerts import episodes
from healthcare.alerts.models import Alert
from healthcare.home import services as home
from healthcare.ingest import tasks
from healthcare.residents.models import Resident
from healthcare.residents.resting import store_resting_face
from healthcare.residents.services import begin_stay, record_consent
from healthcare.sensors.services import register_sensor
from healthcare.timeline.invented import invented_reading
from healthcare.timeline.services import record
from recognition.camera import Intrinsics
from recognition.clip import Clip
from recognition.reading import EXPRESSIONS, Reading, Status

PASSWORD = "a long test password"
ZONE = "Europe/Oslo"
LOOKS = (*EXPRESSIONS, "turned away", "poison")
MEASURES = wire.Measures(distance_mm=1440, face_px=52, turn_degrees=7, noise_mm=0.4, holes_percent=3)
TOO_FAR = wire.Check(advice="move_closer", people=1, measures=MEASURES)


def clip_of(look):
    return Clip(np.full((2, 8, 8), 1000 + LOOKS.index(look), np.uint16), Intrinsics(600, 600, 4, 4))


def body_of(look, *, ago=timedelta()):
    """A report of an expression, of a clip, or of a `wire.Sight` that comes without a clip."""
    now = timezone.now()
    header = {"id": uuid.uuid4(), "captured_at": now - ago, "sent_at": now}
    if isinstance(look, wire.Sight):
        return wire.join(wire.Report(**header, sight=look))
    clip = look if isinstance(look, Clip) else clip_of(look)
    return wire.join(wire.Report(**header, sight=wire.Sight.FACE, layout=wire.Layout.of(clip)), wire.pack(clip))


def reading_of(expression, *, calibrated=True):
    return invented_reading(expression, calibrated=calibrated, model="m-1")


def text_of(response):
    return " ".join(unescape(strip_tags(response.text)).split())


def local(**ago):
    """A past time as it is typed into a form."""
    return f"{(timezone.now() - timedelta(**ago)).astimezone(ZoneInfo(ZONE)):%Y-%m-%dT%H:%M}"


def at_once(*actions):
    """Run each on a database connection of its own, all released together."""
    start = Barrier(len(actions))

    def run(action):
        start.wait()
        try:
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(run, actions))


class ScriptedRecogniser:
    """Reads back whatever `clip_of` wrote."""

    def __init__(self):
        self.clips_read = 0
        self.while_reading = lambda: None

    def read(self, clip, resting):
        self.clips_read += 1
        self.while_reading()
        look = self._look(clip)
        if look == "poison":
            raise RuntimeError("the reader crashed")
        if look == "turned away":
            return Reading(status=Status.UNREADABLE, reason=look, model="m-1")
        return reading_of(look, calibrated=resting is not None)

    def resting_sample(self, clip):
        return self._look(clip).encode() if self._look(clip) in EXPRESSIONS else None

    def merge(self, samples):
        return b" ".join(samples)

    def _look(self, clip):
        return LOOKS[clip.frames_mm[0, 0, 0] - 1000]


class Broker:
    def __init__(self):
        self.messages = []
        self.is_down = False

    def publish(self, arguments, queue):
        if self.is_down:
            raise OperationalError("connection refused")
        self.messages.append((queue, arguments))


@dataclass
class Staff:
    user: User
    app: TOTPDevice | None = None

    @cached_property
    def browser(self):
        return Client()

    def code(self):
        return f"{totp(self.app.bin_key):06}"

    def is_let_in(self):
        """Past the sign-in pages, which have tests of their own."""
        self.browser.force_login(self.user)
        if self.app:
            session = self.browser.session
            session[DEVICE_ID_SESSION_KEY] = self.app.persistent_id
            session.save()

    def get(self, route, *arguments, **query):
        self.is_let_in()
        return self.browser.get(reverse(route, args=arguments), query)

    def post(self, route, *arguments, **form):
        self.is_let_in()
        return self.browser.post(reverse(route, args=arguments), form, follow=True)

    def confirms(self, route, *arguments, **form):
        """Post a form that asks "are you sure?", and say yes."""
        question = self.post(route, *arguments, **form).context["form"].question
        return self.post(route, *arguments, **form, confirmed=question["seal"])

    def sees(self, route, *arguments, **query):
        return text_of(self.get(route, *arguments, **query))


class Agent:
    def __init__(self, place, since):
        self.sensor, self.token = register_sensor(f"Sensor {place.pk}", place, since=since)
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})

    def post(self, body):
        return self.client.post(wire.PATH, body, content_type=wire.MEDIA_TYPE)

    def greets(self, check=None, **health):
        now = timezone.now()
        report = wire.Report(
            id=uuid.uuid4(), captured_at=now, sent_at=now, sight="not_watching", health=health, check=check
        )
        return wire.Permission.model_validate(self.post(wire.join(report)).json())

    def sends(self, look, **ago):
        response = self.post(body_of(look, ago=timedelta(**ago)))
        assert response.status_code == 202, response.content
        return wire.Permission.model_validate(response.json())


class Person:
    def __init__(self, ward, resident, chair, agent):
        self.ward, self.resident, self.pk, self.chair, self.agent = ward, resident, resident.pk, chair, agent

    def shows(self, look, **duration):
        """Live, through the API and the worker, with a report every 10 s."""
        for _ in range(timedelta(**duration) // timedelta(seconds=10)):
            self.ward.wait(seconds=10)
            self.agent.sends(look)
            self.ward.work()

    def has_shown(self, expression, **duration):
        """A shortcut to the same history: only the last report travels the whole path."""
        earlier = [timezone.now() + timedelta(seconds=s) for s in range(10, timedelta(**duration).seconds, 10)]
        record(self.pk, [(moment, reading_of(expression)) for moment in earlier])
        episodes.recount(self.pk, timezone.now(), max(earlier, default=timezone.now()))
        self.ward.wait(seconds=10 * len(earlier))
        self.shows(expression, seconds=10)

    def observed(self):
        return [each.expression or each.status for each in self.resident.observations.order_by("slot")]

    def open_alert(self):
        return Alert.objects.filter(resident=self.pk, closed_at=None).first()


class Ward:
    def __init__(self, clock, clip_folder):
        self.clock, self.clip_folder, self._clock_set_by = clock, clip_folder, timedelta()
        self.broker, self.recogniser = Broker(), ScriptedRecogniser()
        self.home = home.create_home("Linden House", ZONE)
        self.unit = home.add_unit("Garden")
        self._numbers = count(1)
        self.caregiver = self.hire("Cara", Role.CAREGIVER)
        self.clinician = self.hire("Clive", Role.CLINICIAN)
        self.administrator = self.hire("Adam", Role.ADMINISTRATOR, everywhere=True)

    def hire(self, name, role, unit=None, *, everywhere=False):
        units = None if everywhere else [unit or self.unit]
        user = add_user(slugify(name), name=name, password=PASSWORD, role=role, units=units)
        return Staff(user, None if role == Role.CAREGIVER else TOTPDevice.objects.create(user=user))

    def spare_chair(self, unit=None):
        """In an empty room, with its sensor's agent."""
        chair = home.add_place(home.add_room(unit or self.unit, str(next(self._numbers))), "chair")
        return chair, Agent(chair, timezone.now() - timedelta(days=7))

    def admit(self, name, *, room=None, consent=True, sensor=True, resting_face=True):
        since = timezone.now() - timedelta(days=7)
        number = str(next(self._numbers))
        room = room or home.add_room(self.unit, number)
        chair, bed = (home.add_place(room, kind, number) for kind in ("chair", "bed"))
        resident = Resident.objects.create(name=name)
        begin_stay(resident, [chair, bed], since)  # A backdated admission would strike out a room-mate's week.
        if consent:
            self.record_consent(resident, since=since)
        if resting_face:
            store_resting_face(resident, b"at rest", taken_at=since)
        person = Person(self, resident, chair, Agent(chair, since) if sensor else None)
        person.add_bed_sensor = lambda: Agent(bed, since)
        return person

    def record_consent(self, resident, **details):
        return record_consent(resident, by=self.administrator.user, **{"review_on": date(2028, 1, 1)} | details)

    def wait(self, **duration):
        self.clock.shift(timedelta(**duration))

    def set_clock(self, **by):
        """No time passes."""
        self._clock_set_by += timedelta(**by)
        self.clock.shift(timedelta(**by))

    def uptime_s(self):
        return (timezone.now() - self._clock_set_by).timestamp()

    def work(self):
        """As once the clips have gathered, which the story's clock does not wait for."""
        cache.delete(tasks.BATCH_AT)
        while self.broker.messages:
            self.broker.messages.pop(0)
            tasks.read_waiting()

    def sweep(self):
        tasks.sweep()

    def stored_clips(self):
        return list(self.clip_folder.glob("*"))

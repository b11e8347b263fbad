"""These tests run on SQLite, or on whatever DATABASE_URL names. They commit for real, as the server does."""

import email
import re
from datetime import UTC, datetime
from email import policy
from threading import Thread

import pytest
import time_machine
from aiosmtpd.controller import Controller
from django.conf import settings as django_settings
from django.contrib.contenttypes.management import create_contenttypes
from django.core.cache import cache
from django.db import connection
from django.db.models.signals import post_migrate

from harness.installation import free_port
from healthcare.delivery.tasks import deliver
from healthcare.exports.tasks import make as make_export
from healthcare.faults import storage
from healthcare.ingest import tasks
from healthcare.workflows import clock as servers_clock
from tests.healthcare.calling import ADDRESS, Phones, Receiver
from tests.healthcare.pushing import PushService
from tests.healthcare.story import Broker, Ward

MORNING = datetime(2027, 1, 12, 9, 0, tzinfo=UTC)

# Not through the `settings` fixture, which cannot restore the empty key of a machine with no data folder.
django_settings.SECRET_KEY = "only for tests"


@pytest.fixture(scope="session")
def django_db_modify_db_settings(tmp_path_factory):
    database = django_settings.DATABASES["default"]
    if database["ENGINE"].endswith("sqlite3"):
        # A file, because threads that share a database in memory do not lock as processes do.
        database["TEST"]["NAME"] = str(tmp_path_factory.mktemp("database") / "test.sqlite3")
        database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"


@pytest.fixture(scope="session")
def quick_flush(django_db_setup):
    """After each test Django would list every model and permission again, which Mien never reads."""
    post_migrate.disconnect(create_contenttypes)
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


@pytest.fixture
def empty(quick_flush, transactional_db, settings, monkeypatch):
    """An installation with nothing in it."""
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    cache.clear()  # It holds the rate limits' counts.
    monkeypatch.setattr(storage, "LOW_BYTES", 0)  # Whatever this machine's disk is like.
    yield
    if connection.vendor == "sqlite":  # Django empties SQLite by DELETE, which the audit log refuses.
        with connection.cursor() as cursor:
            [trigger] = cursor.execute("SELECT sql FROM sqlite_master WHERE name LIKE '%only_delete'").fetchone()
            for sql in ("DROP TRIGGER audit_is_append_only_delete", "DELETE FROM audit_entry", trigger):
                cursor.execute(sql)


@pytest.fixture
def ward(empty, settings, tmp_path, monkeypatch):
    settings.STORAGES = settings.STORAGES | {
        name: settings.STORAGES[name] | {"OPTIONS": {"location": tmp_path / name}} for name in ("clips", "exports")
    }
    with time_machine.travel(MORNING, tick=False) as clock:
        ward = Ward(clock, tmp_path / "clips")
        monkeypatch.setattr(tasks.read_waiting, "apply_async", ward.broker.publish)
        monkeypatch.setattr(servers_clock, "uptime_s", ward.uptime_s)
        monkeypatch.setattr(servers_clock, "boot_id", lambda: "the story's")
        ward.export_broker = Broker()
        monkeypatch.setattr(
            make_export, "apply_async", lambda ids, queue, expires: ward.export_broker.publish(ids, queue)
        )
        monkeypatch.setattr(tasks, "load_recogniser", lambda: ward.recogniser)
        yield ward


@pytest.fixture
def ada(ward):
    """A resident who is fully set up: consent, a sensor at her chair, and a resting face."""
    return ward.admit("Ada Berg")


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def link(self):
        return re.search(r"http\S+", self[-1].get_content())[0]


@pytest.fixture
def mail_port(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS = "127.0.0.1", free_port(), False
    return settings.EMAIL_PORT


@pytest.fixture
def inbox(mail_port):
    server = Controller(Inbox(), hostname="127.0.0.1", port=mail_port, server_hostname="localhost")
    server.start()
    yield server.handler
    server.stop()


@pytest.fixture
def phones(ward, settings, monkeypatch):
    settings.EMAIL_HOST, settings.PUBLIC_ADDRESS = "127.0.0.1", ADDRESS
    phones = Phones(ward)
    monkeypatch.setattr(deliver, "apply_async", phones.wake)
    return phones


@pytest.fixture
def push_service(settings):
    """The only one to which Mien may then send."""
    with PushService() as server:
        settings.PUSH_SERVICES = [server.origin]
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.may_answer.set()
        server.shutdown()


@pytest.fixture
def receiver():
    with Receiver() as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.may_answer.set()
        server.shutdown()

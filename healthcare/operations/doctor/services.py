"""Checks of what Mien stores in and sends through."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import redis
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import storages
from django.core.mail import get_connection
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from healthcare.ingest.clip_store import new_name
from healthcare.operations.doctor.result import Results, first_line, ok, warn, wrong
from healthcare.site.bucket import BucketStorage
from healthcare.site.data_folder import DATABASE_FILE, MOVED_FILE

CLOCKS_AGREE_WITHIN = timedelta(seconds=5)


def database() -> Results:
    is_sqlite, name = connection.vendor == "sqlite", connection.settings_dict["NAME"]
    if is_sqlite and not Path(name).exists():  # Connecting would make it.
        yield wrong(f"There is no {name}.", "Start `mien serve`, or set DATABASE_URL as it is for the server.")
        return
    try:
        executor = MigrationExecutor(connection)
    except DatabaseError as error:
        remedy = "Restore a backup into a new folder." if is_sqlite else "Start PostgreSQL, and check DATABASE_URL."
        yield wrong(f"It cannot be used: {first_line(error)}.", remedy)
        return
    graph = executor.loader.graph
    if executor.migration_plan(graph.leaf_nodes()):
        yield wrong("Its tables are missing or out of date.", "Run `mien migrate`.")
    elif executor.loader.applied_migrations.keys() - graph.nodes.keys():
        yield wrong("A newer Mien has changed its tables.", "Upgrade Mien on this machine.")
    else:
        yield ok(f"{connection.display_name} answers, and its tables are up to date.")
    if not is_sqlite:
        if (settings.DATA_DIR / MOVED_FILE).exists() and (old := settings.DATA_DIR / DATABASE_FILE).exists():
            yield warn("The copy from before the move still holds residents' data.", f"Back up, then delete {old}.")
        with connection.cursor() as cursor:
            cursor.execute("SELECT clock_timestamp()")
            apart = abs(cursor.fetchone()[0] - timezone.now())
        if apart > CLOCKS_AGREE_WITHIN:
            yield warn(f"Its clock and this machine's are {apart.total_seconds():.0f} s apart.", "Turn on NTP on both.")


def broker() -> Results:
    if "folder" in settings.CELERY_BROKER_TRANSPORT_OPTIONS:
        yield ok("It is a folder in the data folder.")
        return
    try:
        with redis.Redis.from_url(settings.CELERY_BROKER_URL, socket_timeout=3, socket_connect_timeout=3) as client:
            facts = client.info()
    except redis.RedisError as error:
        yield wrong(f"Redis cannot be used: {first_line(error)}.", "Start Redis, and check REDIS_URL.")
        return
    if facts["aof_enabled"]:
        yield warn("After a power cut, Redis may refuse to start.", "Give it `appendonly no`. Mien needs nothing kept.")
    elif facts["maxmemory_policy"] != "noeviction":
        yield warn("Redis may drop messages, which then wait for the sweep.", "Give it `maxmemory-policy noeviction`.")
    else:
        yield ok("Redis answers.")


def clip_store() -> Results:
    store, name = storages["clips"], new_name()
    is_bucket = isinstance(store, BucketStorage)
    try:
        store.save(name, ContentFile(b"probe"))
        store.open(name).close()
        store.listdir("")
        store.delete(name)
    except OSError as error:
        remedy = (
            "Check MIEN_S3_URL, that the bucket exists, and that the keys may put, get, list and delete."
            if is_bucket
            else "Free some space, and check that the server's user owns the folder."
        )
        yield wrong(f"It does not work: {first_line(error)}.", remedy)
        return
    with suppress(OSError):  # The keys need not be allowed to ask.
        if isinstance(store, BucketStorage) and store.keeps_what_is_deleted():
            yield wrong("The bucket keeps deleted clips.", "Turn its versioning off, and delete the old versions.")
            return
    yield ok(f"The {'bucket' if is_bucket else 'folder'} takes, gives and deletes a file.")


def mail() -> Results:
    if not settings.EMAIL_HOST:
        return
    try:
        with get_connection():
            pass
    except OSError as error:
        yield wrong(f"{settings.EMAIL_HOST} cannot be used: {first_line(error)}.", "Check MIEN_EMAIL_URL.")
    else:
        yield ok(f"{settings.EMAIL_HOST} answers.")

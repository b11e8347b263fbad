"""Checks of this machine's files and settings."""

import os
import shutil
import stat
from datetime import timedelta

from cryptography import x509
from django.conf import settings
from django.utils import timezone

from healthcare.exports.report.fonts import PACKAGES, missing_scripts
from healthcare.faults import storage
from healthcare.faults.models import REMEDIES, FaultKind
from healthcare.operations.certificates import SERVED_FILE
from healthcare.operations.doctor.result import Results, first_line, ok, warn, wrong
from healthcare.site import data_folder, environment
from recognition import SAMPLES
from recognition.errors import InputError

FULL_BYTES = 1e7
RENEW_WITHIN = timedelta(days=30)


def folder() -> Results:
    path = settings.DATA_DIR
    if not path.is_dir():
        if environment.text("MIEN_S3_URL") and environment.text("REDIS_URL"):
            yield ok(f"{path} will be made, and need not be shared.")
        else:
            yield wrong(f"There is no {path}.", "Set MIEN_DATA_DIR as it is for the server, or start `mien serve`.")
        return
    # Even root stops here, since what the next checks made in it would not be the server's.
    if path.stat().st_uid != os.geteuid() or not os.access(path, os.R_OK | os.W_OK | os.X_OK):
        yield wrong(f"{path} is not this user's to write to.", "Run this as the server's user, who must own it.")
        return
    if stat.S_IMODE(path.stat().st_mode) & 0o077:
        yield warn(f"Other users can look into {path}.", f"Run `chmod 700 {path}`.")
    if not (environment.text("MIEN_SECRET_KEY") or data_folder.secret_key(path)):
        yield warn("There is no secret key.", f"Delete {data_folder.SECRET_KEY_FILE} if it is there, and start Mien.")
    free = shutil.disk_usage(path).free
    room = f"{path} has {free / 1e9:.1f} GB free."
    if storage.is_nearly_full():
        report = wrong if free < FULL_BYTES else warn
        yield report(room, str(REMEDIES[FaultKind.DISK]))
    else:
        yield ok(room)


def settings_are_safe() -> Results:
    if settings.DEBUG:
        yield wrong("Error pages show residents' data.", "Unset MIEN_DEBUG.")
    elif settings.SECURE_SSL_REDIRECT and not (settings.SECURE_PROXY_SSL_HEADER or settings.TRUSTED_CERTIFICATE):
        yield warn(
            "MIEN_ALLOWED_HOSTS turns plain HTTP off, and Mien knows of no proxy.",
            "Use `mien serve --lan`, or behind a TLS proxy set MIEN_BEHIND_TLS_PROXY=true.",
        )
    else:
        yield ok("They are safe.")


def certificate() -> Results:
    served = settings.DATA_DIR / "tls" / SERVED_FILE
    if not served.exists():
        return
    end = min(each.not_valid_after_utc for each in x509.load_pem_x509_certificates(served.read_bytes()))
    left = end - timezone.now()
    if left > RENEW_WITHIN:
        yield ok(f"It lasts until {end:%Y-%m-%d}.")
    else:
        report = warn if left > timedelta() else wrong
        remedy = "Renew it if it is the home's own. Restart `mien serve`, or `docker compose up -d --force-recreate`."
        yield report(f"Rooms and phones refuse it from {end:%Y-%m-%d}.", remedy)


def model() -> Results:
    from healthcare.ingest.recogniser import load_reader  # Slow to import.
    from recognition.files.clips import read_clips

    try:
        sample = next(read_clips(SAMPLES / "chair/happy"))
        reading = load_reader().read(sample)
    except InputError as error:
        yield wrong(f"{first_line(error)}.", "Mend MIEN_MODEL, or unset it for the default.")
    else:
        yield ok(f"{reading.model} reads a sample clip.")


def fonts() -> Results:
    if missing := missing_scripts():
        yield warn(f"PDF reports cannot print names in {', '.join(missing)}.", f"Install {PACKAGES}.")
    else:
        yield ok("PDF reports can print names in the usual scripts.")

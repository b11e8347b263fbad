"""Which forms were sent, and what each was answered.

A reply may show a token, a link or a name. So it is encrypted with the form's `secret`, which is made from all that
the browser sent and is never stored. Only a browser that sends the same form again can open the reply.
"""

import hashlib
import time
from base64 import urlsafe_b64encode
from datetime import timedelta

from cryptography.fernet import Fernet
from django.db.models import QuerySet
from django.utils import timezone

from healthcare.accounts.models import Submission
from healthcare.accounts.rules import SHIFT

REPLY_LASTS = timedelta(hours=1)
LONGEST_WAIT_S, LOOK_EVERY_S = 10, 0.05


def claim(secret: bytes) -> bool:
    """True for the first to send this form. Of two at once, the primary key lets one win."""
    return Submission.objects.get_or_create(digest=_digest(secret), defaults={"at": timezone.now()})[1]


def release(secret: bytes) -> None:
    """Let the form be sent again."""
    _find(secret).delete()


def keep_reply(secret: bytes, reply: bytes) -> None:
    _find(secret).update(reply=_cipher(secret).encrypt(reply))


def first_reply(secret: bytes) -> tuple[bytes, timedelta] | None:
    """With how long ago it was given. Waits for one that is under way. None if it is forgotten, or does not come."""
    for _ in range(round(LONGEST_WAIT_S / LOOK_EVERY_S)):
        if not (first := _find(secret).first()):
            return None
        if first.reply is not None:
            age = timezone.now() - first.at
            return (_cipher(secret).decrypt(bytes(first.reply)), age) if first.reply and age < REPLY_LASTS else None
        time.sleep(LOOK_EVERY_S)
    return None


def forget_replies() -> None:
    """For an erasure. Any of them may name the resident, and none can be opened to find out."""
    Submission.objects.exclude(reply=None).update(reply=b"")


def forget_old() -> None:
    """A form is refused once the sign-in that it came from has ended, so it need be known no longer than that."""
    now = timezone.now()
    Submission.objects.filter(at__lt=now - SHIFT).delete()
    Submission.objects.filter(at__lt=now - REPLY_LASTS).update(reply=b"")


def _find(secret: bytes) -> QuerySet[Submission]:
    return Submission.objects.filter(digest=_digest(secret))


def _digest(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def _cipher(secret: bytes) -> Fernet:
    return Fernet(urlsafe_b64encode(secret))

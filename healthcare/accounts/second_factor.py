"""An authenticator app (TOTP), and recovery codes for when the phone is lost."""

import base64
import re
import secrets

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from healthcare.accounts import tokens
from healthcare.accounts.models import RecoveryCode, User
from healthcare.audit import services as audit
from healthcare.audit.models import Action

RECOVERY_CODES = 10


def app_of(user: User) -> TOTPDevice | None:
    return TOTPDevice.objects.filter(user=user, confirmed=True).first()


def users_with_an_app() -> set[int]:
    return set(TOTPDevice.objects.filter(confirmed=True).values_list("user", flat=True))


def begin_setting_up(user: User) -> TOTPDevice:
    """A fresh key, which proves nothing until `finish_setting_up`. An earlier app works until then."""
    TOTPDevice.objects.filter(user=user, confirmed=False).delete()
    return TOTPDevice.objects.create(user=user, name="app", confirmed=False)


def being_set_up(user: User, app_id: int | None) -> TOTPDevice | None:
    return TOTPDevice.objects.filter(user=user, pk=app_id, confirmed=False).first()


def finish_setting_up(app: TOTPDevice, code: str) -> list[str]:
    """Returns the recovery codes, which cannot be had again."""
    _check(app, code)
    codes = [base64.b32encode(secrets.token_bytes(10)).decode().lower() for _each in range(RECOVERY_CODES)]
    with transaction.atomic():
        _remove(app.user)
        app.confirmed = True
        app.save()
        RecoveryCode.objects.bulk_create(RecoveryCode(user=app.user, code_hash=tokens.hash_of(each)) for each in codes)
        audit.record(app.user, Action.SET_SECOND_FACTOR)
    return ["-".join(re.findall("....", each)) for each in codes]


def verify(app: TOTPDevice, code: str) -> bool:
    """Accept the app's code or a recovery code, each once only. True if it was a recovery code."""
    # At 80 bits a recovery code cannot be guessed, so it also works while wrong codes have the app throttled.
    with transaction.atomic():
        used, _rows = RecoveryCode.objects.filter(user=app.user, code_hash=tokens.hash_of(_bare(code))).delete()
        if used:
            audit.record(app.user, Action.USED_RECOVERY_CODE)
            return True
    _check(app, code)
    return False


@transaction.atomic
def revoke(user: User, *, by: User | None = None) -> None:
    """For a lost phone. Its sign-ins end too, or whoever has it could set up an app of their own."""
    _remove(user)
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
    audit.record(by, Action.REMOVED_SECOND_FACTOR, detail=user.username)


def _remove(user: User) -> None:
    TOTPDevice.objects.filter(user=user, confirmed=True).delete()
    user.recovery_codes.all().delete()


def _check(app: TOTPDevice, code: str) -> None:
    """Call it outside any transaction: a failure must be committed, since each doubles the wait for the next try."""
    with transaction.atomic(durable=True):
        app.refresh_from_db(from_queryset=TOTPDevice.objects.select_for_update())
        may_try, _why = app.verify_is_allowed()
        if app.verify_token(_bare(code)):
            return
    if not may_try:
        raise ValidationError(_("Too many wrong codes. Wait a little, then try the newest code."))
    raise ValidationError(_("That code is wrong or already used. Try the next one, and check the phone's clock."))


def _bare(code: str) -> str:
    return re.sub(r"[\s-]", "", code).lower()

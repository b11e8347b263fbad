"""The ways to send. An address may hold a secret, and a library's error may quote it, so errors are our own."""

import hmac
import json
import logging
import re
import secrets
import smtplib
import time
from base64 import b64decode, b64encode
from datetime import timedelta
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from healthcare.accounts import mail
from healthcare.delivery import web_push
from healthcare.delivery.message import Message
from healthcare.delivery.models import Channel, Target
from healthcare.delivery.problems import Problem

if TYPE_CHECKING:
    from apprise import NotifyBase

DEADLINE = timedelta(seconds=20)
TIMEOUT_S = DEADLINE.seconds + 1
"""If a library gave up before the deadline, a slow service would get the same message again and again."""
KEY_PREFIX = "whsec_"

# Only services that are reached over HTTP. Others of apprise's run programs or drive this machine's devices.
APPRISE_SCHEMES = frozenset(
    """46elks apprise apprises bulksms clickatell discord gchat gotify gotifys hassio hassios matrix matrixs mmost
    mmosts msgbird ntfy ntfys opsgenie pagerduty pbul plivo pover rocket rockets seven signal signals sinch slack
    smseagle smseagles tgram twilio vonage workflows""".split()  # noqa: SIM905
)
# Other options read files, follow redirects, lengthen the time-out or pass a failure off as a success.
APPRISE_OPTIONS = frozenset(
    """api-version auth channel expire from interval mode pa priority region route sound tags thread to token topic
    version""".split()  # noqa: SIM905
)

for _library in ("apprise", "httpcore", "httpx", "urllib3"):  # They log addresses.
    logging.getLogger(_library).setLevel(logging.CRITICAL + 1)


def check(channel: str, address: str) -> None:
    """Raises ValidationError."""
    if channel == Channel.EMAIL:
        if not mail.is_set_up():
            raise ValidationError(_("Mien has no mail server. Set MIEN_EMAIL_URL on the server first."))
        validate_email(address)
    elif channel == Channel.WEBHOOK:
        if not re.fullmatch(r"https?://[^\s/?#]\S*", address):
            raise ValidationError(_("A webhook's address starts with https:// or http://, and has no spaces."))
    else:
        _apprise_service(address)


def send(target: Target, message: Message) -> str:
    """The code of what went wrong, if anything."""
    senders = {Channel.EMAIL: _email, Channel.WEBHOOK: _webhook, Channel.APPRISE: _apprise, Channel.PUSH: _push}
    try:
        return senders[Channel(target.channel)](target, message)
    except smtplib.SMTPResponseException as error:
        return Problem.MAIL_STATUS.with_detail(error.smtp_code)
    except smtplib.SMTPRecipientsRefused:
        return Problem.MAIL_ADDRESS
    except Exception as error:  # Whatever it was, the message must be tried again and the failure shown.
        return Problem.UNREACHABLE.with_detail(type(error).__name__)


def new_signing_key() -> str:
    return KEY_PREFIX + b64encode(secrets.token_bytes(32)).decode()


def _email(target: Target, message: Message) -> str:
    # Each attempt has the same id, by which a mailbox can drop a repeat.
    headers = {"Message-ID": f"<{message.key}@mien.invalid>", "Auto-Submitted": "auto-generated"}
    EmailMessage(" ".join(message.title.split()), message.body, to=[target.address], headers=headers).send()
    return ""


def _webhook(target: Target, message: Message) -> str:
    """Signed as the Standard Webhooks specification says, so that a receiver can use one of its libraries."""
    import httpx  # Slow to import, and most processes never send.

    body = json.dumps({"id": message.key, **message.data, "text": message.text, "link": message.link})
    sent_at, key = str(int(time.time())), b64decode(target.signing_key.removeprefix(KEY_PREFIX))
    signature = b64encode(hmac.digest(key, f"{message.key}.{sent_at}.{body}".encode(), "sha256")).decode()
    headers = {"webhook-id": message.key, "webhook-timestamp": sent_at, "webhook-signature": f"v1,{signature}"}
    headers["Content-Type"] = "application/json"
    with httpx.stream(
        "POST", target.address, content=body, headers=headers, timeout=TIMEOUT_S, follow_redirects=False
    ) as response:
        if response.is_redirect:
            return Problem.REDIRECTS
        return "" if response.is_success else Problem.STATUS.with_detail(response.status_code)


def _push(target: Target, message: Message) -> str:
    return web_push.send(target, message, TIMEOUT_S)


def _apprise(target: Target, message: Message) -> str:
    was_taken = _apprise_service(target.address).notify(body=message.body, title=message.title)
    return "" if was_taken else Problem.NOT_TAKEN


def _apprise_service(address: str) -> "NotifyBase":
    import apprise  # Slow to import, and most processes never send.

    scheme, query = address.partition("://")[0], address.partition("?")[2]
    if scheme not in APPRISE_SCHEMES:
        refusal = _("Start the address with one of these, and then “://”: %(schemes)s.")
        raise ValidationError(refusal % {"schemes": ", ".join(sorted(APPRISE_SCHEMES))})
    if not {option.partition("=")[0] for option in re.split("[&;?]", query) if option} <= APPRISE_OPTIONS:
        refusal = _("After the “?”, only these options are allowed: %(options)s.")
        raise ValidationError(refusal % {"options": ", ".join(sorted(APPRISE_OPTIONS))})
    asset = apprise.AppriseAsset(http_redirects=False, app_id="Mien", app_desc="Mien", image_url_mask="")
    if (service := apprise.Apprise.instantiate(address, asset=asset)) is None:
        raise ValidationError(_("Something is missing or mistyped in this address. Compare it with apprise's manual."))
    service.socket_connect_timeout = service.socket_read_timeout = TIMEOUT_S
    return service

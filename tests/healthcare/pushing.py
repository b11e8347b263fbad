"""A push service on loopback, and the phones behind it. Written from the RFCs, without the libraries that send."""

import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.test import Client
from django.urls import reverse
from django.utils.http import urlsafe_base64_decode as decoded
from django.utils.http import urlsafe_base64_encode as encoded

from tests.healthcare.story import PASSWORD, text_of


def point(raw):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)


class Subscription:
    """It is bound to the key of the server that the browser subscribed with."""

    def __init__(self, service, server_key):
        self.server_key, self.messages, self.requests = server_key, [], []
        self._key, self._secret = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self._public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        path = f"/s3cret/{len(service.subscriptions)}"
        self.form = {"endpoint": service.origin + path, "p256dh": encoded(self._public), "auth": encoded(self._secret)}
        service.subscriptions[path] = self

    def is_signed(self, authorization, origin):
        """RFC 8292."""
        parts = dict(each.strip().split("=", 1) for each in authorization.removeprefix("vapid ").split(","))
        signed, _, signature = parts["t"].rpartition(".")
        r, s = (int.from_bytes(half) for half in (decoded(signature)[:32], decoded(signature)[32:]))
        try:
            point(decoded(self.server_key)).verify(encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
        except InvalidSignature:
            return False
        header, claims = (json.loads(decoded(each)) for each in signed.split("."))
        is_current = 0 < claims["exp"] - time.time() <= 24 * 3600
        is_ours = (header["alg"], parts["k"], claims["aud"]) == ("ES256", self.server_key, origin)
        return is_current and is_ours and claims["sub"].startswith("mailto:")

    def decrypt(self, body):
        """RFC 8291."""
        salt, senders, sealed = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), point(senders))
        material = HKDF(SHA256(), 32, self._secret, b"WebPush: info\0" + self._public + senders).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        return json.loads(AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2"))


class PushService(ThreadingHTTPServer):
    """Answers a proper request with `status`, once `may_answer` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.subscriptions, self.status, self.may_answer = {}, 201, Event()
        self.may_answer.set()
        self.before_answering = lambda: None

    def handle_error(self, request, client_address):
        """Senders hang up."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        subscription, status = service.subscriptions[self.path], service.status
        subscription.requests.append(self.headers)
        if not subscription.is_signed(self.headers["Authorization"], service.origin):
            status = 403
        elif len(body) > 4096 or int(self.headers["TTL"]) <= 0 or self.headers["Content-Encoding"] != "aes128gcm":
            status = 400
        elif status == 201:
            subscription.messages.append(subscription.decrypt(body))
        service.before_answering()
        service.may_answer.wait()
        self.send_response(status)
        self.send_header("Location", self.path)
        self.end_headers()

    def log_message(self, *arguments):
        pass


class Pocket:
    """One phone's browser, with what its service worker does."""

    def __init__(self, service, phones):
        self.service, self.phones = service, phones
        self.browser = Client(headers={"User-Agent": "Mozilla/5.0 (Linux; Android 10; K)"})

    def presses(self, route, **form):
        return text_of(self.browser.post(reverse(route), form, follow=True))

    def sees(self, route):
        return text_of(self.browser.get(reverse(route)))

    def signs_in(self, staff):
        self.presses("sign-in", username=staff.user.username, password=PASSWORD)

    def subscribes(self, **changes):
        self.subscription = Subscription(self.service, self.browser.get(reverse("this-phone")).context["key"])
        return self.presses("this-phone-subscribe", **self.subscription.form | changes)

    def is_set_up(self, staff):
        self.signs_in(staff)
        self.subscribes()
        [test] = self.gets()
        self.browser.post(test["path"])
        return self

    def gets(self, *, confirming=True):
        """What has come since it last looked."""
        self.phones.send()
        messages, self.subscription.messages = self.subscription.messages, []
        for message in messages if confirming else ():
            assert Client(enforce_csrf_checks=True).post(message["receipt"]).status_code == 204
        return messages

    def texts(self):
        return [message["text"] for message in self.gets()]

"""oidc-provider-mock on loopback, with what it lacks: a check of PKCE and of the secret, and ways to go wrong."""

import time
from contextlib import contextmanager
from functools import cache
from threading import Thread
from unittest.mock import patch

import flask
import httpx
import oidc_provider_mock
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from authlib.oidc.core import OpenIDCode
from jinja2 import ChoiceLoader, DictLoader
from joserfc import jws, jwt
from joserfc.jwk import RSAKey
from werkzeug.serving import make_server

CLIENT_ID, SECRET = "mien", "hunter2"
# oidc-provider-mock 0.3.4 was written for an older Authlib, whose server had these. Mien's client uses none of them.
OLD_REQUEST = {
    "redirect_uri": property(lambda request: request.payload.redirect_uri),
    "data": property(lambda request: request.payload.data),
}
OLD_GRANT = {
    "get_client_claims": lambda grant, client: {"iss": grant.get_jwt_config(grant)["iss"]},
    "resolve_client_private_key": lambda grant, client: key_of(tuple(grant.get_jwt_config(grant)["key"].items())),
}


@cache
def key_of(items):
    return RSAKey.import_key(dict(items))


class Provider:
    def __init__(self):
        self.key = RSAKey.generate_key(auto_kid=True)
        self.app = oidc_provider_mock.app(require_nonce=True)
        # Its own frame takes a stylesheet from the internet.
        frame = DictLoader({"_base.html": "{% block content %}{% endblock %}"})
        self.app.jinja_loader = ChoiceLoader([frame, self.app.jinja_loader])
        self.app.before_request(self._check)
        self.app.after_request(self._tamper)

    @contextmanager
    def serving(self):
        self.asked, self.description, self.forged, self.publishes_key = [], {}, None, True
        self._server = make_server("127.0.0.1", 0, self.app, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}"
        self._thread = Thread(target=self._server.serve_forever, args=(0.01,))
        self._thread.start()
        with (
            patch.multiple(FlaskOAuth2Request, create=True, **OLD_REQUEST),
            patch.multiple(OpenIDCode, **OLD_GRANT),
            httpx.Client(base_url=self.url, verify=False, trust_env=False) as self._http,
        ):
            yield self
        self.goes_down()

    def goes_down(self):
        self._server.shutdown()
        self._thread.join()

    def knows(self, subject, **claims):
        """Unless `claims` says otherwise, as someone who has just given their password."""
        usual = {"auth_time": int(time.time()), "amr": ["pwd"], "email": f"{subject}@home.example"}
        self._http.put(f"/users/{subject}", json=usual | claims).raise_for_status()

    def lets_in(self, url, subject, **claims):
        """The address to which it sends the browser back."""
        self.knows(subject, **claims)
        return self._http.post(url, data={"sub": subject}).headers["Location"]

    def _check(self):
        request = flask.request
        if request.path == "/oauth2/authorize":
            self.asked.append(request.args)
        if request.path == "/oauth2/token":
            if request.authorization.password != SECRET:
                return {"error": "invalid_client"}, 401
            challenge = create_s256_code_challenge(request.form["code_verifier"])
            if challenge not in (each["code_challenge"] for each in self.asked):
                return {"error": "invalid_grant"}, 400
        return None

    def _tamper(self, response):
        if not response.is_json:
            return response
        body = response.json
        if "issuer" in body:
            body |= self.description
        if "keys" in body and self.forged is not None and self.publishes_key:
            body["keys"].append(self.key.as_dict(private=False))
        if "id_token" in body and self.forged is not None:
            claims = flask.json.loads(jws.extract_compact(body["id_token"].encode()).payload)
            body["id_token"] = jwt.encode({"alg": "RS256", "kid": self.key.kid}, claims | self.forged, self.key)
        response.data = flask.json.dumps(body)
        return response

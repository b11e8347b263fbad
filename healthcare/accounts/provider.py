"""Talking to the home's OpenID Connect provider: the code flow with PKCE, through Authlib.

Authlib checks an ID token's signature, issuer, audience, times and nonce. It does not check when the person last proved
who they are, or that the provider's endpoints use TLS, and by default it waits for ever. Those are done here.
"""

import logging
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import DjangoOAuth2App, OAuth
from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from joserfc.errors import JoseError
from pydantic import BaseModel, Field

from healthcare.accounts import rules

logger = logging.getLogger(__name__)
T = TypeVar("T")

GOOGLE = "https://accounts.google.com"
ANSWERS_WITHIN_S = 6.0
LEFT_ALONE_FOR_S = 30
"""After a time-out. Whoever waits for the provider holds a thread that the ward needs."""
_IS_SILENT = "provider-is-silent"


class ProviderError(Exception):
    """Its text is for whoever installs Mien, and names nobody."""


class UnreachableError(ProviderError):
    pass


class Attempt(BaseModel):
    """The secrets of one visit to the provider, which the browser's session keeps until it is back."""

    state: str
    nonce: str
    code_verifier: str
    redirect_uri: str
    began: float

    @property
    def age_s(self) -> float:
        return timezone.now().timestamp() - self.began

    def awaits(self, state: str) -> bool:
        is_ours = secrets.compare_digest(state.encode(), self.state.encode())
        return is_ours and self.age_s < rules.VISIT_TO_PROVIDER_LASTS.total_seconds()


class _Claims(BaseModel):
    sub: str = Field(min_length=1, max_length=255)
    iat: float
    auth_time: float | None = None
    amr: list[str] | None = None
    preferred_username: str | None = None
    email: str | None = None


@dataclass(frozen=True)
class Answer:
    subject: str
    label: str
    is_fresh: bool
    """They proved who they are during this visit. Otherwise it may be whoever used the browser last."""
    has_second_factor: bool


def name() -> str:
    """Empty if the home has no provider."""
    return str(settings.OIDC_NAME) if settings.OIDC_ISSUER else ""


def can_ask_again() -> bool:
    """Google has no way to make someone who is signed in there give their password again."""
    return bool(settings.OIDC_ISSUER != GOOGLE)


def begin(redirect_uri: str) -> tuple[str, Attempt]:
    """Where to send the browser. It asks the provider each time, so that nobody is sent to one that is down."""
    asking: dict[str, Any] = {"prompt": "login", "max_age": "0"} if can_ask_again() else {"prompt": "select_account"}
    made = _ask(lambda client: client.create_authorization_url(redirect_uri, **asking))
    return made["url"], Attempt(**made, redirect_uri=redirect_uri, began=timezone.now().timestamp())


def finish(attempt: Attempt, code: str) -> Answer:
    """Who the provider says it is. None of its tokens is kept."""
    issuers = [GOOGLE, urlsplit(GOOGLE).netloc] if settings.OIDC_ISSUER == GOOGLE else [settings.OIDC_ISSUER]

    def redeem(client: DjangoOAuth2App) -> _Claims:
        token = client.fetch_access_token(attempt.redirect_uri, code=code, code_verifier=attempt.code_verifier)
        return _Claims.model_validate(client.parse_id_token(token, attempt.nonce, {"iss": {"values": issuers}}))

    claims = _ask(redeem)
    if claims.auth_time is None and can_ask_again():
        logger.error("The sign-in provider sends no auth_time. Add that claim to its ID token.")
    is_fresh = rules.proved_during_visit(auth_time=claims.auth_time, issued_at=claims.iat, visit_s=attempt.age_s)
    label = (claims.preferred_username or claims.email or claims.sub)[:255]
    return Answer(claims.sub, label, is_fresh, has_second_factor=is_fresh and "mfa" in (claims.amr or []))


def check(redirect_uri: str) -> None:
    """As much of a sign-in as needs nobody. A made-up code shows whether it is the client that gets refused."""

    def probe(client: DjangoOAuth2App) -> None:
        if not client.fetch_jwk_set()["keys"]:
            raise ProviderError("It publishes no key")
        try:
            client.fetch_access_token(redirect_uri, code="mien-doctor", code_verifier=secrets.token_urlsafe(48))
        except AuthlibBaseError as error:
            if error.error in ("invalid_client", "unauthorized_client"):
                raise ProviderError("It refuses the client's id or secret") from None

    _ask(probe)


def _ask(question: Callable[[DjangoOAuth2App], T]) -> T:
    """In a thread, since no time-out of a socket covers looking a name up, which hangs when the internet is down."""
    if cache.get(_IS_SILENT):
        raise UnreachableError("It did not answer a moment ago")
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(lambda: question(_client())).result(ANSWERS_WITHIN_S)
    except (TimeoutError, requests.Timeout):
        cache.set(_IS_SILENT, True, LEFT_ALONE_FOR_S)
        raise UnreachableError(f"It did not answer within {ANSWERS_WITHIN_S:g} s") from None
    except requests.HTTPError as error:
        status = error.response.status_code if error.response is not None else 500
        raise (UnreachableError if status >= 500 else ProviderError)(f"It answered with status {status}") from None
    except requests.exceptions.SSLError:
        raise ProviderError("Its certificate is not trusted") from None
    except requests.ConnectionError:
        raise UnreachableError("No connection could be made") from None
    except AuthlibBaseError as error:  # Only of a token's claim is the description Authlib's own, and free of names.
        claim = f" ({error.description})" if error.error in ("invalid_claim", "missing_claim") else ""
        raise ProviderError(f"The exchange ended in {error.error!r:.60}{claim}") from None
    except (requests.RequestException, JoseError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ProviderError(f"Its answer is not OpenID Connect ({type(error).__name__})") from None
    finally:
        pool.shutdown(wait=False)


def _client() -> DjangoOAuth2App:
    """A new one each time, so that it never holds an old key or endpoint."""
    issuer = settings.OIDC_ISSUER
    client: DjangoOAuth2App = OAuth().register(
        "provider",
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET,
        issuer=issuer,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": ANSWERS_WITHIN_S,
        },
    )
    described, origin = client.load_server_metadata(), "{}://{}/".format(*urlsplit(issuer))
    for endpoint in ("authorization_endpoint", "token_endpoint", "jwks_uri"):
        if not described[endpoint].startswith(("https://", origin)):
            raise ProviderError(f"Its {endpoint} does not use TLS")
    return client

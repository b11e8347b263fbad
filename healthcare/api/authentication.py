from django.contrib.auth.models import AnonymousUser
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from healthcare.accounts import personal_tokens, tokens
from healthcare.accounts.models import PersonalToken, Role, User
from healthcare.accounts.queries import roles_of
from healthcare.ingest.sender import Sender, sender_with

REVOKED = "The token is unknown or revoked. Pair the sensor again."


class _Bearer(BaseAuthentication):
    def secret_in(self, request: Request) -> str | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        return secret.strip() if scheme.lower() == "bearer" else None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class SensorToken(_Bearer):
    """Puts the `Sender` in `request.auth`. A sensor is never a user, so its token opens nothing that staff can."""

    def authenticate(self, request: Request) -> tuple[AnonymousUser, Sender] | None:
        if (secret := self.secret_in(request)) is None:
            return None
        sender = sender_with(tokens.hash_of(secret))
        if sender is None:
            raise AuthenticationFailed(REVOKED)
        return AnonymousUser(), sender


class PersonalTokenAuthentication(_Bearer):
    def authenticate(self, request: Request) -> tuple[User, PersonalToken] | None:
        if (secret := self.secret_in(request)) is None:
            return None
        if not (token := personal_tokens.use(secret)):
            raise AuthenticationFailed("The token is unknown, expired or revoked. Make another on your account page.")
        return token.user, token


class SensorTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    """How the schema describes `SensorToken`. Defining it registers it."""

    target_class = SensorToken
    name = "SensorToken"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class PersonalTokenScheme(SensorTokenScheme):  # type: ignore[no-untyped-call]
    target_class = PersonalTokenAuthentication  # type: ignore[assignment]
    name = "PersonalToken"


class IsSensor(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, Sender)


class IsClinician(BasePermission):
    message = "Only clinicians may read history, and this token's owner is no longer one."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, PersonalToken) and Role.CLINICIAN in roles_of(request.auth.user)

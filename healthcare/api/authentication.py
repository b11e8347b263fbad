from django.contrib.auth.models import AnonymousUser
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from healthcare.sensors.models import Sensor
from healthcare.sensors.queries import sensor_with_token


class SensorToken(BaseAuthentication):
    """Puts the sensor in `request.auth`. A sensor is never a user, so its token opens nothing that staff can."""

    def authenticate(self, request: Request) -> tuple[AnonymousUser, Sensor] | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        sensor = sensor_with_token(token.strip())
        if sensor is None:
            raise AuthenticationFailed("The token is unknown or revoked. Pair the sensor again.")
        return AnonymousUser(), sensor

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class SensorTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    """How the schema describes `SensorToken`. Defining it registers it."""

    target_class = SensorToken
    name = "SensorToken"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class IsSensor(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, Sensor)

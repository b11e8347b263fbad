"""How often one sensor, address or person, may ask. Each web process counts for itself, in memory."""

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle
from rest_framework.views import APIView

from healthcare.accounts.lockout import address_of
from healthcare.ingest.sender import Sender


class ReportRate(SimpleRateThrottle):
    """The window is one cycle, so that a sensor which is refused is not kept long from hearing of a pause."""

    rate = "REPORTS_PER_CYCLE"

    def parse_rate(self, rate: str | None) -> tuple[int, int]:
        return settings.REPORTS_PER_CYCLE, 10

    def get_cache_key(self, request: Request, view: APIView) -> str:
        assert isinstance(request.auth, Sender)
        return f"reports:{request.auth.sensor.token_hash}"


class PairingRate(SimpleRateThrottle):
    rate = "20/minute"

    def get_cache_key(self, request: Request, view: APIView) -> str:
        return f"pairing:{address_of(request)}"


class ReadingRate(SimpleRateThrottle):
    """For all of a person's tokens together."""

    rate = "120/minute"

    def get_cache_key(self, request: Request, view: APIView) -> str:
        return f"reading:{request.user.pk}"

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from pydantic import ValidationError
from rest_framework import status
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from devices import wire
from healthcare.api.limits import PairingRate
from healthcare.api.refusals import refusal, refusals
from healthcare.sensors import certificate, services
from recognition.errors import InputError

MAX_BODY_BYTES = 1 << 10


class Pair(APIView):
    """Exchange a pairing code for the sensor's token. A code works once, within 15 minutes.

    A code is base 32, in groups of four. Its first 12 letters are the secret. If 16 more follow, they are the start of
    the SHA-256 of what `GET /certificate.crt` returns: check that first, and then trust that certificate alone.
    """

    permission_classes = [AllowAny]
    throttle_classes = [PairingRate]
    http_method_names = ["post"]

    @extend_schema(
        operation_id="pair",
        auth=[],
        request=wire.Pairing,
        responses={
            201: wire.Paired,
            **refusals({400: "The code is malformed, unknown, used or expired.", 429: "Too many tries."}),
        },
    )
    def post(self, request: Request) -> Response:
        body = request.stream.read(MAX_BODY_BYTES) if request.stream else b""
        try:
            secret, _ = wire.split_code(wire.Pairing.model_validate_json(body).code)
        except ValidationError:
            return refusal(status.HTTP_400_BAD_REQUEST, 'Send JSON such as {"code": "ABCD-EFGH-IJKL"}.')
        except InputError as error:
            return refusal(status.HTTP_400_BAD_REQUEST, str(error))
        if not (paired := services.pair(secret)):
            detail = "The code is mistyped, used or expired. Get another with Re-pair, on the sensor's page."
            return refusal(status.HTTP_400_BAD_REQUEST, detail)
        sensor, token = paired
        answer = wire.Paired(sensor_id=sensor.pk, name=sensor.name, token=token)
        return Response(answer.model_dump(), status.HTTP_201_CREATED, headers={"Cache-Control": "no-store"})


@login_not_required
@require_safe
@never_cache
def trusted_certificate(request: HttpRequest) -> HttpResponse:
    if not (der := certificate.to_trust()):
        raise Http404
    return HttpResponse(der, content_type="application/x-x509-ca-cert")

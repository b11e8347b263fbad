import logging
from typing import cast

from rest_framework import status
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from devices import wire
from healthcare.api.authentication import IsSensor, SensorToken
from healthcare.ingest import services
from healthcare.ingest.tasks import wake_worker
from healthcare.sensors.models import Sensor

logger = logging.getLogger(__name__)


class Clips(APIView):
    """One cycle of one sensor, answered with its permission to go on capturing."""

    authentication_classes = [SensorToken]
    permission_classes = [IsSensor]
    http_method_names = ["post"]

    def post(self, request: Request) -> Response:
        sensor = cast("Sensor", request.auth)
        if request.content_type != wire.MEDIA_TYPE:
            raise UnsupportedMediaType(request.content_type, f"Content-Type must be {wire.MEDIA_TYPE}.")
        if "Content-Length" not in request.headers:
            return _refusal(status.HTTP_411_LENGTH_REQUIRED, "Send a Content-Length: chunked bodies are not read.")
        # One byte over the limit is enough for the decoder to refuse it, and no more is ever held.
        body = request.stream.read(wire.MAX_BODY_BYTES + 1) if request.stream else b""
        try:
            upload = services.receive(sensor, body)
        except wire.TooLargeError as error:
            return _refusal(status.HTTP_413_REQUEST_ENTITY_TOO_LARGE, str(error))
        except wire.WireError as error:
            return _refusal(status.HTTP_400_BAD_REQUEST, str(error))
        except OSError as error:
            logger.error("Could not store a clip: %s", error)
            response = _refusal(status.HTTP_503_SERVICE_UNAVAILABLE, "The server cannot store clips just now.")
            response["Retry-After"] = "30"
            return response
        if upload:
            wake_worker(upload)
        return Response(services.permission_for(sensor).model_dump(mode="json"), status.HTTP_202_ACCEPTED)


def _refusal(code: int, detail: str) -> Response:
    return Response({"detail": detail}, code)

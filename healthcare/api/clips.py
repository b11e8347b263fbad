import logging
import select
from datetime import timedelta
from typing import cast

from django.core.cache import cache
from django.db import OperationalError
from django.http import UnreadablePostError
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import status
from rest_framework.exceptions import AuthenticationFailed, UnsupportedMediaType
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from devices import wire
from healthcare.api.authentication import REVOKED, IsSensor, SensorToken
from healthcare.api.limits import ReportRate
from healthcare.api.refusals import refusal, refusals
from healthcare.ingest.clip_store import StoreError
from healthcare.ingest.receiving import BehindError, receive
from healthcare.ingest.rules import RETRY_AFTER
from healthcare.ingest.sender import Sender

logger = logging.getLogger(__name__)

DESCRIPTION = f"""One cycle of one sensor, every 10 s, with `Authorization: Bearer TOKEN`.

The body is the 4 bytes `MIEN`, one byte with the version {wire.VERSION}, the header's length in 2 bytes \
little-endian, and the header, a `Report` as JSON. With the sight `face`, and only then, one zstd frame follows.

To make that frame, take the head's depths in millimetres, 0 where unmeasured, as [frames][rows][columns]. Subtract \
from each frame the one before it, and then from each value its left neighbour, modulo 65536. Read the results as \
signed, and fold them so that 0, -1, 1, -2 become 0, 1, 2, 3. Compress all the low bytes, then all the high bytes.

The limits are {wire.MAX_BODY_BYTES} bytes a body, {wire.MAX_HEADER_BYTES} a header and {wire.MAX_UNPACKED_BYTES} of \
unpacked frames.

An agent must capture only what its latest `Permission` allows, and erase what it holds from any other time. It \
blanks everything outside the zone, and sends no clip for two minutes after seeing more than one head. When it starts, \
and after an outage, it asks first with the sight `not_watching`."""
REFUSALS = {
    400: "The body breaks the format. Drop the report.",
    401: "The token is missing, unknown or revoked. Stop capturing, and erase what waits.",
    408: "The body stalled, or the sender hung up before the answer. Send it again, with a new sent_at.",
    411: "There is no Content-Length.",
    413: "The body, its header or its unpacked frames are over a limit. Drop the report.",
    415: "The Content-Type is wrong.",
    429: "This sensor has sent too many reports in 10 s. Send it again after Retry-After.",
}
PUT_OFF = """The server is behind, or cannot store the report. Send it, and older ones, after Retry-After. If the \
answer has a permission, obey that, and go on offering each new report."""
ON_HOLD = "An administrator must first review a restore, or check the server's clock."
DATABASE_RETRY_AFTER = timedelta(seconds=5)
"""Short, since without a permission the agent holds everything back."""
LOGGED_EVERY_S = 60


class Clips(APIView):
    """One cycle of one sensor, answered with its permission to go on capturing."""

    authentication_classes = [SensorToken]
    permission_classes = [IsSensor]
    throttle_classes = [ReportRate]
    http_method_names = ["post"]

    @extend_schema(
        operation_id="report",
        description=DESCRIPTION,
        request={wire.MEDIA_TYPE: OpenApiTypes.BINARY},
        responses={
            202: OpenApiResponse(wire.Permission, "Stored, a repeat, or not to be observed. Forget the report."),
            **refusals(REFUSALS),
            503: OpenApiResponse(wire.PutOff, PUT_OFF),
        },
    )
    def post(self, request: Request) -> Response:
        if request.content_type != wire.MEDIA_TYPE:
            raise UnsupportedMediaType(request.content_type, f"Content-Type must be {wire.MEDIA_TYPE}.")
        if "Content-Length" not in request.headers:
            return refusal(status.HTTP_411_LENGTH_REQUIRED, "Send a Content-Length: chunked bodies are not read.")
        at_first = cast("Sender", request.auth)
        # One byte over the limit is enough for the decoder to refuse it, and no more is ever held.
        body = request.stream.read(wire.MAX_BODY_BYTES + 1) if request.stream else b""
        if _has_hung_up(request):
            return refusal(status.HTTP_408_REQUEST_TIMEOUT, REFUSALS[408])
        if not (sender := at_first.afresh()):
            raise AuthenticationFailed(REVOKED)
        if sender.is_on_hold:
            return _put_off(ON_HOLD, None, None)
        try:
            receive(sender, body, at_first.checked_at)
        except wire.TooLargeError as error:
            return refusal(status.HTTP_413_REQUEST_ENTITY_TOO_LARGE, str(error))
        except wire.WireError as error:
            return refusal(status.HTTP_400_BAD_REQUEST, str(error))
        except BehindError as error:
            return _put_off("The server is behind with its reading.", error, sender.permission())
        except StoreError as error:
            return _put_off("The server cannot store clips just now.", error, sender.permission())
        return Response(sender.permission().model_dump(mode="json"), status.HTTP_202_ACCEPTED)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, OperationalError):
            return _put_off("The server cannot use its database just now.", exc, None)
        if isinstance(exc, UnreadablePostError):
            return refusal(status.HTTP_408_REQUEST_TIMEOUT, REFUSALS[408])
        return super().handle_exception(exc)


def _has_hung_up(request: Request) -> bool:
    """Then the report waited here for nobody knows how long, and would be dated late. The agent sends it again."""
    if (client := request.META.get("gunicorn.socket")) is None:
        return False
    events = select.poll()
    events.register(client, getattr(select, "POLLRDHUP", select.POLLHUP))
    return bool(events.poll(0))


def _put_off(why: str, cause: Exception | None, permission: wire.Permission | None) -> Response:
    if cache.add(f"logged:{type(cause).__name__}", True, LOGGED_EVERY_S):
        logger.error("Reports are being put off. %s %s", why, cause or "")
    body = wire.PutOff(detail=why, permission=permission).model_dump(mode="json")
    wait = RETRY_AFTER if permission else DATABASE_RETRY_AFTER
    return Response(body, status.HTTP_503_SERVICE_UNAVAILABLE, headers={"Retry-After": str(wait.seconds)})

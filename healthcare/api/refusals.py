from drf_spectacular.utils import OpenApiResponse
from pydantic import BaseModel
from rest_framework.response import Response


class Refusal(BaseModel):
    """Names the cause."""

    detail: str


def refusal(code: int, detail: str) -> Response:
    return Response(Refusal(detail=detail).model_dump(), code)


def refusals(causes: dict[int, str]) -> dict[int, OpenApiResponse]:
    """For the schema."""
    return {code: OpenApiResponse(Refusal, cause) for code, cause in causes.items()}

"""The read API: the tables of an export, a page at a time, for the holder of a personal token."""

from datetime import datetime, tzinfo
from typing import Any, TypeVar, cast

from django.db.models import Model, QuerySet
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from drf_spectacular.utils import OpenApiResponse, extend_schema
from pydantic import ValidationError
from rest_framework import status
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from healthcare.accounts.models import PersonalToken, Role
from healthcare.accounts.queries import units_of
from healthcare.api import history_shapes as shapes
from healthcare.api.authentication import IsClinician, PersonalTokenAuthentication
from healthcare.api.limits import ReadingRate
from healthcare.api.refusals import refusal, refusals
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.exports import about, paging
from healthcare.exports.selection import Selection, exportable_by, of_resident, of_unit
from healthcare.exports.tables.table import SHARE_DECIMALS, Row, Table
from healthcare.residents.models import Stay

_Found = TypeVar("_Found", bound=Model)

REFUSALS = {
    400: "A parameter is missing or wrong.",
    401: "The personal token is missing, unknown, expired or revoked.",
    403: "Its owner is no longer a clinician.",
    404: "The resident or unit is not one of its owner's.",
    429: "Its owner has asked too often. Ask again after Retry-After.",
}


def view_of(table: Table) -> type[APIView]:
    @method_decorator(never_cache, "dispatch")
    class History(APIView):
        authentication_classes = [PersonalTokenAuthentication]
        permission_classes = [IsClinician]
        throttle_classes = [ReadingRate]
        http_method_names = ["get"]

        @extend_schema(
            operation_id=table.name,
            description=table.meaning,
            parameters=shapes.parameters(),
            responses={200: OpenApiResponse(shapes.page_of(table), "A page of rows."), **refusals(REFUSALS)},
        )
        def get(self, request: Request) -> Response:
            return _answer(request, table)

    return History


def _answer(request: Request, table: Table) -> Response:
    if repeated := [name for name, values in request.query_params.lists() if len(values) > 1]:
        return refusal(status.HTTP_400_BAD_REQUEST, f"{repeated[0]}: give it only once")
    try:
        query = shapes.Query.model_validate(request.query_params.dict())
    except ValidationError as invalid:
        causes = (": ".join([*map(str, error["loc"]), error["msg"]]) for error in invalid.errors())
        return refusal(status.HTTP_400_BAD_REQUEST, "; ".join(causes).replace("Value error, ", ""))
    token = cast("PersonalToken", request.auth)
    selection = _selection(token, query)
    # Everyone asked about, with rows or without, or the log would tell administrators who has had alerts.
    detail = f"{table.name}, {query.first} / {query.last}, #{token.pk}"
    audit.record_views(token.user, Action.READ_BY_TOKEN, selection.resident_ids, detail=detail)
    page = paging.page_of(table, selection, after=query.cursor, size=query.limit)
    zone = selection.home.zone
    return Response(
        {
            "about": None if query.cursor else _about(selection).model_dump(mode="json"),
            "rows": [_as_json(table, stay, row, zone) for stay, row in page.rows],
            "next": page.next and replace_query_param(request.build_absolute_uri(), "cursor", str(page.next)),
        }
    )


def _selection(token: PersonalToken, query: shapes.Query) -> Selection:
    if query.resident is not None:
        stay = _theirs(exportable_by(token.user).filter(resident=query.resident))
        return of_resident(stay, query.first, query.last)
    unit = None if query.unit is None else _theirs(units_of(token.user, Role.CLINICIAN).filter(pk=query.unit))
    return of_unit(token.user, unit, query.first, query.last)


def _theirs(rows: QuerySet[_Found]) -> _Found:
    if (found := rows.first()) is None:
        raise NotFound(REFUSALS[404])
    return found


def _about(selection: Selection) -> shapes.About:
    return shapes.About(
        version=about.VERSION,
        home=selection.home.name,
        simulated=selection.home.simulated,
        time_zone=selection.home.time_zone,
        coverage=round(selection.total.coverage, SHARE_DECIMALS),
        models=sorted(selection.total.tally.models),
        limits=about.limits(selection),
    )


def _as_json(table: Table, stay: Stay, row: Row, zone: tzinfo) -> dict[str, Any]:
    fields = {"resident_id": stay.resident_id, "resident": stay.resident.name} | table.named(row)
    for name, cell in fields.items():
        if isinstance(cell, datetime):
            fields[name] = cell.astimezone(zone).isoformat("T", "seconds")
        elif isinstance(cell, float):
            fields[name] = round(cell, SHARE_DECIMALS)
    return fields

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from healthcare.home.queries import the_home


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Whether this process can answer and reach its tables. It says nothing of workers."""
    try:
        the_home()
    except DatabaseError:
        return JsonResponse({"detail": "The database is unreachable, or `mien migrate` has not run."}, status=503)
    return JsonResponse({"detail": "ok"})

from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from healthcare.faults import storage
from healthcare.faults.models import FaultKind

PROBES_EVERY_S = 2
"""Anyone may ask, and each probe writes."""
CAUSES = {
    FaultKind.DATABASE: "The database is unreachable or full, or `mien migrate` has not run.",
    FaultKind.CLIP_STORE: "The clip store is unreachable or full.",
}


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Whether this process can answer, and save to its tables and its clip store. It says nothing of workers."""
    if trouble := storage.probe() if cache.add("health-probed", True, PROBES_EVERY_S) else storage.trouble():
        return JsonResponse({"detail": CAUSES[trouble]}, status=503)
    return JsonResponse({"detail": "ok"})

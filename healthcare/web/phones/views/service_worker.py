"""The script that a phone runs while Mien is closed, and what it calls. Nobody need be signed in by then."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from healthcare.delivery import subscriptions


@login_not_required
@require_safe
@never_cache
def script(request: HttpRequest) -> HttpResponse:
    """Not a static file: it must lie at the root to serve every page, and it holds words, which are marked here."""
    context = {
        "offline_page": render_to_string("phones/offline.html"),
        "unreadable": _("Open Mien to see what is new."),
    }
    return HttpResponse(render_to_string("phones/service_worker.js", context), "text/javascript; charset=utf-8")


@login_not_required
@csrf_exempt
@require_POST
def receipt(request: HttpRequest, key: str) -> HttpResponse:
    """It answers alike whether or not there is such a message."""
    subscriptions.confirm_receipt(key)
    return HttpResponse(status=204)

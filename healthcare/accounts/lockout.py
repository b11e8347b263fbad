"""django-axes counts failures by user name and address together, since a whole ward may share one address."""

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone


def address_of(request: HttpRequest) -> str | None:
    """Behind a proxy, the address that the proxy added last. Any before it are the client's own claim."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR")


def locked_usernames() -> set[str]:
    recent = AccessAttempt.objects.filter(attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME)
    failures = recent.values("username", "ip_address").annotate(count=Sum("failures_since_start"))
    return {str(each["username"]) for each in failures if each["count"] >= settings.AXES_FAILURE_LIMIT}

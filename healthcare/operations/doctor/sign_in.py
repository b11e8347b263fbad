"""The check of the home's OpenID Connect provider."""

from django.conf import settings
from django.urls import reverse

from healthcare.accounts import provider
from healthcare.operations import serve
from healthcare.operations.doctor.result import Results, ok, warn, wrong


def own_provider() -> Results:
    if not (name := provider.name()):
        return
    redirect_uri = serve.current_address() + reverse("provider-back")
    try:
        provider.check(redirect_uri)
    except provider.UnreachableError as error:
        remedy = "Check the internet and MIEN_OIDC_ISSUER. Until then, staff use their Mien passwords."
        yield warn(f"{name} cannot be reached. {error}.", remedy)
    except provider.ProviderError as error:
        remedy = "Check MIEN_OIDC_CLIENT_ID, MIEN_OIDC_CLIENT_SECRET, and that MIEN_OIDC_ISSUER is its exact issuer."
        yield wrong(f"{name} cannot be used. {error}.", remedy)
    else:
        yield ok(f"{settings.OIDC_ISSUER} answers. It must allow the redirect URI {redirect_uri}")

from collections.abc import Callable

from django.urls import reverse


def address_by_id(route: str) -> Callable[[int], str]:
    """For a route that takes one id. A long list reverses it once, and not for each row."""
    before, after = reverse(route, args=[0]).split("/0/")
    return lambda row_id: f"{before}/{row_id}/{after}"

"""What staff can see of a running installation, over HTTP alone."""

import csv
import json
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx


class Staff:
    def __init__(self, client: httpx.Client) -> None:
        self._client = client

    def page(self, path: str, **query: Any) -> str:
        return self._client.get(path, params=query).raise_for_status().text

    def post(self, path: str, **form: Any) -> httpx.Response:
        return self._client.post(path, data=form | {"csrfmiddlewaretoken": self._client.cookies["csrftoken"]})

    def alerted(self) -> list[str]:
        """The names on the ward's open alerts."""
        return re.findall(r'<p class="who">(.*?)</p>', self.page("/ward/"))

    def charted(self, resident_id: int) -> set[str]:
        """The name of every series that has something drawn on the resident's timeline."""
        page = self.page(f"/residents/{resident_id}/")
        figures = map(json.loads, re.findall(r'<script id="[^"]*" type="application/json">(.*?)</script>', page))
        return {trace["name"] for figure in figures for trace in figure["data"]}

    def export(self, resident_id: int, rows: str = "observations", days: int = 1) -> list[dict[str, str]]:
        today = datetime.now(UTC).date()
        span = {"first": today - timedelta(days), "last": today + timedelta(1)}
        text = self.page(f"/residents/{resident_id}/export.csv", rows=rows, **span)
        return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))


def sign_in(client: httpx.Client, username: str, password: str) -> None:
    client.get("/sign-in/")
    if not Staff(client).post("/sign-in/", username=username, password=password).is_redirect:
        raise RuntimeError(f"{username} could not sign in.")


@contextmanager
def signed_in(address: str, username: str, password: str, trust: ssl.SSLContext | bool = True) -> Iterator[Staff]:
    with httpx.Client(
        base_url=address, headers={"Origin": address}, verify=trust, trust_env=False, timeout=60
    ) as client:
        sign_in(client, username, password)
        yield Staff(client)

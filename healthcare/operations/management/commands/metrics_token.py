from typing import Any

from healthcare.operations.management import MienCommand


class Command(MienCommand):
    help = "Print the bearer token with which Prometheus may read /metrics. It changes only with the secret key."

    def handle(self, **options: Any) -> str:
        from healthcare.api.metrics import token

        return token()

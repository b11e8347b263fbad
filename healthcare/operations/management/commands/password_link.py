from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from healthcare.operations import serve
from healthcare.operations.management import MienCommand


class Command(MienCommand):
    help = "Print a one-time link to set a password. It makes the first administrator, or lets someone back in."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?", help="whose password to set; leave it out in a new installation")
        parser.add_argument("--lost-phone", action="store_true", help="also remove their authenticator app")
        parser.add_argument(
            "--administrator",
            action="store_true",
            help="make them an administrator of every unit, new or not",
        )
        parser.add_argument("--address", help="where browsers reach Mien (default: where it is being served)")

    @transaction.atomic
    def handle(
        self, *, username: str | None, lost_phone: bool, administrator: bool, address: str | None, **options: Any
    ) -> str:
        from django.urls import reverse

        from healthcare.accounts import links, second_factor, services
        from healthcare.accounts.models import User

        if administrator:
            if not username:
                raise CommandError("Give the user name of the new administrator.")
            try:
                services.appoint_administrator(username)
            except ValidationError as error:
                raise CommandError(" ".join(error.messages)) from error
        user = User.objects.filter(username=User.normalize_username(username or ""), is_active=True).first()
        if username and not user:
            raise CommandError(f"There is no active user named {username}. To appoint one, add --administrator.")
        if not user and User.objects.exists():
            raise CommandError("This home already has an administrator. Give the user name of whoever needs a link.")
        if user and lost_phone:
            second_factor.revoke(user)
        url = (address or serve.current_address()).rstrip("/") + reverse("welcome", args=[links.issue(user)])
        purpose = f"Set the password of {user.username}" if user else "Make the first administrator"
        return f"{purpose} at this link, which works once:\n\n  {url}\n"

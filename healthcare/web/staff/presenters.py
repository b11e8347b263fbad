from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from healthcare.accounts import lockout, second_factor
from healthcare.accounts.models import User
from healthcare.accounts.queries import roles_in_words
from healthcare.web.badge import Badge


@dataclass(frozen=True)
class Colleague:
    user: User
    is_locked_out: bool
    has_app: bool

    @property
    def roles(self) -> list[str]:
        return roles_in_words(self.user)

    @property
    def state(self) -> Badge:
        if not self.user.is_active:
            return Badge(_("Deactivated"), "off", "off")
        if self.is_locked_out:
            return Badge(_("Locked out"), "alert", "warning")
        if not self.user.has_usable_password():
            return Badge(_("Invited"), "clock", "ask")
        return Badge(_("Active"), "check", "good")


def colleagues(staff: QuerySet[User]) -> list[Colleague]:
    locked, with_app = lockout.locked_usernames(), second_factor.users_with_an_app()
    users = staff.prefetch_related("memberships__unit")
    return [Colleague(user, user.username in locked, user.pk in with_app) for user in users]

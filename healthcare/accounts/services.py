from collections.abc import Iterable

from django.contrib.auth.password_validation import validate_password
from django.db import transaction

from healthcare.accounts.models import Membership, Role, User
from healthcare.home.models import Unit


@transaction.atomic
def add_user(username: str, *, name: str, password: str, role: Role, units: Iterable[Unit]) -> User:
    user = User(username=username, name=name)
    validate_password(password, user)
    user.set_password(password)
    user.full_clean()
    user.save()
    grant_role(user, role, units)
    return user


def grant_role(user: User, role: Role, units: Iterable[Unit]) -> None:
    memberships = [Membership(user=user, unit=unit, role=Role(role)) for unit in units]
    Membership.objects.bulk_create(memberships, ignore_conflicts=True)

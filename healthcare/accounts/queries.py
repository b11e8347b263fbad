from django.db.models import QuerySet

from healthcare.accounts.models import Role, User
from healthcare.home.models import Unit


def units_of(user: User, *roles: Role) -> QuerySet[Unit]:
    """Where the user has one of these roles. Every query on a user's behalf starts here."""
    return Unit.objects.filter(pk__in=user.memberships.filter(role__in=roles).values("unit"))


def roles_of(user: User) -> set[str]:
    """The roles that the user has in any unit: enough to choose a menu, never to show a resident."""
    return set(user.memberships.values_list("role", flat=True))

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from healthcare.accounts.models import Membership, Role, User
from healthcare.home.models import Unit


def units_of(user: User, *roles: Role) -> QuerySet[Unit]:
    """Where the user has one of these roles. Every query on a user's behalf starts here."""
    here = Q(unit=OuterRef("pk")) | Q(unit=None)
    return Unit.objects.filter(Exists(Membership.objects.filter(here, user=user, role__in=roles)))


def roles_of(user: User) -> set[str]:
    """The roles that the user has in any unit: enough to choose a menu, never to show a resident."""
    return set(user.memberships.values_list("role", flat=True))


def roles_in(user: User, unit: Unit) -> set[str]:
    return set(user.memberships.filter(Q(unit=unit) | Q(unit=None)).values_list("role", flat=True))


def home_administrators() -> QuerySet[User]:
    """Those who administer every unit, and with that whatever belongs to no unit."""
    return User.objects.filter(is_active=True, memberships__role=Role.ADMINISTRATOR, memberships__unit=None)


def runs_the_home(user: User) -> bool:
    return home_administrators().filter(pk=user.pk).exists()


def staff_managed_by(user: User) -> QuerySet[User]:
    """Only people who work nowhere else: whoever can reset a password could otherwise gain another unit by it."""
    staff = User.objects.order_by("-is_active", Lower("name"))
    if runs_the_home(user):
        return staff
    within = Membership.objects.filter(unit__in=units_of(user, Role.ADMINISTRATOR))
    beyond = Membership.objects.exclude(pk__in=within)
    return staff.filter(pk__in=within.values("user")).exclude(pk__in=beyond.values("user"))


def roles_in_words(user: User) -> list[str]:
    return sorted(map(_in_words, user.memberships.all()))


def _in_words(membership: Membership) -> str:
    role = _("senior caregiver") if membership.senior else membership.get_role_display()
    if membership.unit is None:
        return _("%(role)s in every unit") % {"role": role}
    return _("%(role)s in %(unit)s") % {"role": role, "unit": membership.unit}

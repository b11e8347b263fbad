from django.db.models import QuerySet

from healthcare.accounts.models import CARE_ROLES, Role, User
from healthcare.accounts.queries import units_of
from healthcare.residents.models import Stay


def stays_cared_for_by(user: User) -> QuerySet[Stay]:
    """The current stays of the residents whose observations this user may see."""
    return _current_stays(user, *CARE_ROLES)


def stays_exportable_by(user: User) -> QuerySet[Stay]:
    return _current_stays(user, Role.CLINICIAN)


def _current_stays(user: User, *roles: Role) -> QuerySet[Stay]:
    stays = Stay.objects.current().filter(room__unit__in=units_of(user, *roles))
    return stays.select_related("resident", "room__unit")

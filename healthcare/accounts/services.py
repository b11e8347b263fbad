from collections.abc import Collection, Iterable
from typing import NamedTuple

from axes.utils import reset as forget_failures
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from healthcare.accounts import identities, tokens
from healthcare.accounts.models import Membership, Role, User
from healthcare.accounts.queries import home_administrators, roles_in_words
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.languages import in_english
from healthcare.home.models import Unit
from healthcare.home.services import lock_home


class Grant(NamedTuple):
    role: str
    unit: Unit | None
    """None for every unit."""
    senior: bool = False


@transaction.atomic
def add_user(username: str, *, name: str, password: str, role: Role, units: Iterable[Unit] | None = None) -> User:
    """Without `units`, the role holds in every unit."""
    grants = [Grant(role, None)] if units is None else [Grant(role, unit) for unit in units]
    user = save_user(User(username=username, name=name), grants)
    set_password(user, password)
    return user


@transaction.atomic
def save_user(user: User, grants: Collection[Grant], *, by: User | None = None) -> User:
    """Give a new or changed user exactly these roles. A new one has no password until they follow a link."""
    if not grants:
        raise ValidationError(_("Choose at least one role. To take all access away, deactivate the person."))
    action = Action.CHANGED_STAFF if user.pk else Action.INVITED
    if not user.password:
        user.set_unusable_password()
    user.username = User.normalize_username(user.username)
    user.full_clean()
    # Only these, so that a form cannot undo a deactivation or a new password that came just before it.
    user.save(update_fields=["username", "name", "email"] if user.pk else None)
    if Grant(Role.ADMINISTRATOR, None) not in grants:
        _keep_an_administrator_besides(user)
    user.memberships.all().delete()
    Membership.objects.bulk_create(Membership(user=user, **grant._asdict()) for grant in grants)
    with in_english():
        audit.record(by, action, detail=f"{user.username}: {', '.join(roles_in_words(user))}")
    return user


@transaction.atomic
def appoint_administrator(username: str) -> None:
    """For whoever controls the server, when no administrator can sign in. Someone who is known keeps their roles."""
    user = User.objects.filter(username=User.normalize_username(username)).first()
    if user and not user.is_active:
        reactivate(user)
    kept = [grant for grant in grants_of(user) if grant.role != Role.ADMINISTRATOR] if user else []
    save_user(user or User(username=username, name=username), [*kept, Grant(Role.ADMINISTRATOR, None)])


def grants_of(user: User) -> list[Grant]:
    return [Grant(each.role, each.unit, each.senior) for each in user.memberships.all()]


@transaction.atomic
def set_password(user: User, password: str) -> None:
    """Ends the user's other sign-ins, their links, their personal tokens, their connected account and any lock-out."""
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
    user.links.all().delete()
    user.personal_tokens.all().delete()
    identities.disconnect(user, by=user)
    forget_failures(username=user.username)
    audit.record(user, Action.SET_PASSWORD)


def give_spare_password(user: User) -> str:
    """For someone who signs in through the provider, which can be down. It cannot be had again."""
    password = tokens.new_password()
    set_password(user, password)
    return password


@transaction.atomic
def unlock(user: User, *, by: User | None = None) -> None:
    forget_failures(username=user.username)
    audit.record(by, Action.UNLOCKED, detail=user.username)


@transaction.atomic
def deactivate(user: User, *, by: User | None = None) -> None:
    """The password goes too, so that an old sign-in does not come back to life if the person returns."""
    _keep_an_administrator_besides(user)
    user.is_active = False
    user.set_unusable_password()
    user.save(update_fields=["is_active", "password"])
    user.links.all().delete()
    user.personal_tokens.all().delete()
    identities.disconnect(user, by=by)
    audit.record(by, Action.DEACTIVATED, detail=user.username)


@transaction.atomic
def reactivate(user: User, *, by: User | None = None) -> None:
    user.is_active = True
    user.save(update_fields=["is_active"])
    audit.record(by, Action.REACTIVATED, detail=user.username)


def _keep_an_administrator_besides(user: User) -> None:
    lock_home()
    administrators = list(home_administrators())
    if user in administrators and not any(each != user and each.has_usable_password() for each in administrators):
        raise ValidationError(_("The home needs an administrator of every unit who can sign in. Add another first."))

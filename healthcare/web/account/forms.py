from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import roles_of
from healthcare.home.queries import the_home


def username_field(help_text: Any = "") -> forms.CharField:
    typed_as_is = forms.TextInput(attrs={"autocapitalize": "none", "autocomplete": "username", "spellcheck": "false"})
    return forms.CharField(label=_("User name"), help_text=help_text, max_length=150, widget=typed_as_is)


def _password_field(label: Any, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput(attrs={"autocomplete": autocomplete})
    return forms.CharField(label=label, max_length=200, strip=False, widget=widget, **options)


def refuse_until_review(user: User) -> None:
    if the_home().awaits_review and Role.ADMINISTRATOR not in roles_of(user):
        raise ValidationError(_("Only an administrator can sign in until the restore has been reviewed."))


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])

    def confirm_login_allowed(self, user: Any) -> None:
        super().confirm_login_allowed(user)
        try:
            refuse_until_review(user)
        except ValidationError as refusal:
            self.add_error("username", refusal)


class ForgotForm(forms.Form):
    username = username_field()


class NewPasswordForm(forms.Form):
    password = _password_field(
        _("New password"),
        "new-password",
        help_text=_("At least 8 characters. Three unrelated words work well."),
        validators=[validate_password],
    )
    again = _password_field(_("The same again"), "new-password")

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["password"] != self.cleaned_data["again"]:
            self.add_error("again", _("The two passwords differ."))


class FirstAdministratorForm(NewPasswordForm):
    name = forms.CharField(label=_("Your name"), max_length=150)
    username = username_field(_("What you will sign in with."))

    field_order = ["name", "username"]


class CurrentPasswordForm(forms.Form):
    """For what would outlast the sign-in, which someone may have left open."""

    current = _password_field(_("Current password"), "current-password")

    def __init__(self, data: Any, *, user: User) -> None:
        super().__init__(data)
        self._user = user

    def clean_current(self) -> None:
        if not self._user.check_password(self.cleaned_data["current"]):
            raise ValidationError(_("That is not your current password."))


class ChangePasswordForm(CurrentPasswordForm, NewPasswordForm):
    field_order = ["current"]


class PersonalTokenForm(CurrentPasswordForm):
    name = forms.CharField(label=_("Which program is it for?"), max_length=60)
    days = forms.TypedChoiceField(
        label=_("It stops working after"),
        choices=[(7, _("A week")), (30, _("30 days")), (90, _("90 days")), (365, _("A year"))],
        coerce=int,
        initial=90,
    )

    field_order = ["name", "days"]


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code"),
        max_length=40,
        widget=forms.TextInput(attrs={"autocomplete": "one-time-code", "autocapitalize": "none"}),
    )

import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from healthcare.accounts import second_factor
from healthcare.accounts.models import Link, Membership, Role, User
from healthcare.accounts.services import grants_of, save_user
from healthcare.home.services import add_unit
from tests.healthcare.story import text_of

CHOSEN = {"password": "three new words", "again": "three new words"}


def invite(ward, role="caregiver", **details):
    return ward.administrator.post(
        "invite", **{"name": "Nina", "username": "Nina", f"unit_{ward.unit.pk}": role} | details
    )


def printed_link(*arguments):
    return re.search(r"http://[^/]+(\S+)", call_command("password_link", *arguments, stdout=StringIO()))[1]


def test_an_invitation_arrives_by_mail_and_works_once(ward, inbox):
    invite(ward, "senior", email="nina@home.example")
    assert inbox[0]["To"] == "nina@home.example"
    assert inbox.link().split("/")[-2] not in str(list(Link.objects.values()))
    assert "Nina Senior caregiver in Garden Invited" in ward.administrator.sees("staff")

    assert "too common" in text_of(Client().post(inbox.link(), {"password": "password1", "again": "password1"}))
    assert "No open alerts" in text_of(Client().post(inbox.link(), CHOSEN, follow=True))
    assert Client().post(inbox.link(), CHOSEN).status_code == 410


def test_when_mail_fails_the_link_can_be_handed_over_for_three_days(ward, mail_port):
    page = invite(ward, email="nina@home.example")
    assert "did not take the message" in text_of(page)
    ward.wait(days=2)
    assert Client().get(page.context["url"]).status_code == 200
    ward.wait(days=1)
    assert Client().get(page.context["url"]).status_code == 410


def test_a_forgotten_password_is_reset_by_mail_which_does_not_skip_the_second_factor(ward, inbox):
    User.objects.filter(username="clive").update(email="clive@home.example")
    pages = [Client().post("/sign-in/forgot/", {"username": name}) for name in ("Clive", "clive", "nobody")]
    assert (len(inbox), len({text_of(page) for page in pages})) == (1, 1)
    assert "Enter your code" in text_of(Client().post(inbox.link(), CHOSEN, follow=True))
    assert User.objects.get(username="clive").check_password(CHOSEN["password"])


def test_a_user_name_is_taken_whatever_its_case_and_a_role_is_needed(ward):
    assert "already has this user name" in text_of(invite(ward, username="CARA"))
    assert "at least one role" in text_of(invite(ward, []))
    assert User.objects.count() == 3


def test_deactivation_is_immediate_and_coming_back_revives_no_old_sign_in(ward):
    cara = ward.caregiver
    cara.get("ward")
    link = ward.administrator.post("person-link", cara.user.pk).context["url"]
    unused_phone = Client()
    unused_phone.force_login(cara.user)

    ward.administrator.post("person-deactivate", cara.user.pk)
    assert cara.browser.get("/ward/live/").status_code == 302
    assert Client().get(link).status_code == 410

    link = ward.administrator.post("person-link", cara.user.pk).context["url"]
    assert (unused_phone.get("/ward/").status_code, Client().get(link).status_code) == (302, 200)


def test_the_last_administrator_who_can_sign_in_stays(ward):
    adam = ward.administrator
    invite(ward, everywhere="administrator")
    assert "needs an administrator" in text_of(adam.post("person-deactivate", adam.user.pk))
    demoted = adam.post("person", adam.user.pk, name="Adam", username="adam", everywhere="clinician")
    assert "needs an administrator" in text_of(demoted)
    assert adam.get("staff").status_code == 200


def test_a_units_administrator_reaches_no_further_through_staff(ward):
    harbour = add_unit("Harbour")
    local = ward.hire("Local", Role.ADMINISTRATOR)
    Membership.objects.create(user=ward.clinician.user, unit=harbour, role=Role.CLINICIAN)
    for beyond in (ward.administrator, ward.clinician):
        assert local.post("person-link", beyond.user.pk).status_code == 404

    roles = {"everywhere": "administrator", f"unit_{harbour.pk}": "clinician", f"unit_{ward.unit.pk}": "caregiver"}
    local.post("invite", name="Nina", username="nina", **roles)
    assert list(Membership.objects.filter(user__username="nina").values_list("unit", "role")) == [
        (ward.unit.pk, "caregiver")
    ]


def test_only_the_newest_first_link_works_and_only_until_there_is_an_administrator(empty):
    old, new = printed_link(), printed_link()
    assert Client().get(old).status_code == 410
    Client().post(new, CHOSEN | {"name": "Maria", "username": "maria"})
    assert Client().post(new, CHOSEN | {"name": "Eve", "username": "eve"}).status_code == 410
    with pytest.raises(CommandError, match="already has an administrator"):
        printed_link()


def test_the_command_line_lets_a_sole_administrator_back_in(ward):
    link = printed_link("adam", "--lost-phone")
    assert second_factor.app_of(ward.administrator.user) is None
    assert "Set up an authenticator app" in text_of(Client().post(link, CHOSEN, follow=True))


def test_saving_details_that_were_read_before_a_deactivation_does_not_undo_it(ward):
    read_earlier = User.objects.get(username="cara")
    ward.administrator.post("person-deactivate", read_earlier.pk)
    save_user(read_earlier, grants_of(read_earlier))
    assert not User.objects.get(username="cara").is_active

from django.http import HttpResponse
from django.shortcuts import redirect

from healthcare.accounts.models import CARE_ROLES, Role
from healthcare.accounts.queries import runs_the_home
from healthcare.residents.queries import consents_held_for
from healthcare.web.access import StaffRequest, page
from healthcare.web.home.presenters import checklist, next_step


@page(*Role)
def start(request: StaffRequest) -> HttpResponse:
    if Role.ADMINISTRATOR in request.roles and (request.home.awaits_review or consents_held_for(request.user)):
        return redirect("restored")
    if not request.roles.isdisjoint(CARE_ROLES):
        return redirect("ward")
    return redirect("set-up" if runs_the_home(request.user) and next_step(checklist(request.home)) else "residents")

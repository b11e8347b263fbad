from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.sensors import services
from healthcare.sensors.queries import placements_managed_by, places_managed_by
from healthcare.web.access import StaffRequest, page
from healthcare.web.forms.sensors import SensorForm
from healthcare.web.presenters.fleet import fleet_for
from healthcare.web.submitting import posted


@page(Role.ADMINISTRATOR)
def fleet(request: StaffRequest) -> HttpResponse:
    return render(request, "sensors/fleet.html", {"rows": fleet_for(request.user, timezone.now())})


@page(Role.ADMINISTRATOR)
def register(request: StaffRequest) -> HttpResponse:
    form = SensorForm(posted(request), user=request.user)
    if not form.is_valid():
        context = {"form": form, "has_places": places_managed_by(request.user).exists()}
        return render(request, "sensors/register.html", context)
    place = form.cleaned_data["place"]
    with transaction.atomic():
        sensor, token = services.register_sensor(form.cleaned_data["name"], place)
        audit.record(request.user, Action.REGISTERED_SENSOR, detail=sensor.name)
    # No redirect: it would have to leave the token in the session.
    server = request.build_absolute_uri("/").rstrip("/")
    return render(request, "sensors/token.html", {"sensor": sensor, "place": place, "token": token, "server": server})


@page(Role.ADMINISTRATOR)
def retire(request: StaffRequest, sensor_id: int) -> HttpResponse:
    placement = get_object_or_404(placements_managed_by(request.user), sensor=sensor_id)
    if request.method != "POST":
        return render(request, "sensors/retire.html", {"placement": placement})
    with transaction.atomic():
        services.retire_sensor(placement.sensor)
        audit.record(request.user, Action.RETIRED_SENSOR, detail=placement.sensor.name)
    messages.success(request, _("The sensor is retired, and its token no longer works."))
    return redirect("sensors")

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.residents.queries import occupants_of
from healthcare.sensors import certificate, services
from healthcare.sensors.models import CODE_LASTS, Placement
from healthcare.sensors.queries import placements_managed_by, places_managed_by
from healthcare.web.access import StaffRequest, page
from healthcare.web.sensors.forms import NameForm, PlaceForm, SensorForm, ZoneForm
from healthcare.web.sensors.presenters.fleet import fleet_for, status_of
from healthcare.web.sensors.presenters.placement import placement_check_of
from healthcare.web.submitting import posted, saving


@page(Role.ADMINISTRATOR)
def fleet(request: StaffRequest) -> HttpResponse:
    pages, rows = fleet_for(request.user, timezone.now(), request.GET.get("page"))
    return render(request, "sensors/fleet.html", {"page": pages, "rows": rows})


@page(Role.ADMINISTRATOR)
def register(request: StaffRequest) -> HttpResponse:
    form = SensorForm(posted(request), user=request.user)
    if not form.is_valid():
        context = {"form": form, "has_places": places_managed_by(request.user).exists()}
        return render(request, "sensors/register.html", context)
    sensor, secret = services.add_sensor(form.cleaned_data["name"], form.cleaned_data["place"], by=request.user)
    return _show_code(request, _placement(request, sensor.pk), secret)


@page(Role.ADMINISTRATOR)
def one(request: StaffRequest, sensor_id: int) -> HttpResponse:
    placement = _placement(request, sensor_id)
    form = ZoneForm(posted(request), placement.zone)
    if not form.is_valid():
        resident = occupants_of([placement.place]).get(placement.place_id)
        return render(request, "sensors/sensor.html", {"form": form, "resident": resident, **_now(placement)})
    services.limit_zone(placement, form.zone, by=request.user)
    messages.success(request, _("The zone is saved. A connected room has it within 10 seconds."))
    return redirect("sensor", sensor_id)


@page(Role.ADMINISTRATOR, polled=True)
def live(request: StaffRequest, sensor_id: int) -> HttpResponse:
    return render(request, "sensors/live.html", _now(_placement(request, sensor_id)))


@page(Role.ADMINISTRATOR)
@require_POST
def check(request: StaffRequest, sensor_id: int) -> HttpResponse:
    placement = _placement(request, sensor_id)
    if "stop" in request.POST:
        services.end_check(placement)
    else:
        services.begin_check(placement, empty_room="empty" in request.POST, by=request.user)
    return redirect("sensor", sensor_id)


@page(Role.ADMINISTRATOR)
def rename(request: StaffRequest, sensor_id: int) -> HttpResponse:
    placement = _placement(request, sensor_id)
    form = NameForm(posted(request), initial={"name": placement.sensor.name})
    if form.is_valid():
        with saving(form):
            services.rename_sensor(placement.sensor, form.cleaned_data["name"], by=request.user)
            messages.success(request, _("The sensor is renamed."))
            return redirect("sensor", sensor_id)
    return render(request, "sensors/rename.html", {"form": form, "placement": placement})


@page(Role.ADMINISTRATOR)
def move(request: StaffRequest, sensor_id: int) -> HttpResponse:
    placement = _placement(request, sensor_id)
    form = PlaceForm(posted(request), user=request.user)
    if form.is_valid():
        with saving(form):
            services.move_sensor(placement.sensor, form.cleaned_data["place"], by=request.user)
            messages.success(request, _("The sensor is moved. Check its placement there."))
            return redirect("sensor", sensor_id)
    return render(request, "sensors/move.html", {"form": form, "placement": placement})


@page(Role.ADMINISTRATOR)
def pair_again(request: StaffRequest, sensor_id: int) -> HttpResponse:
    placement = _placement(request, sensor_id)
    if request.method != "POST":
        return render(request, "sensors/pair_again.html", {"placement": placement})
    return _show_code(request, placement, services.offer_pairing(placement.sensor, by=request.user))


@page(Role.ADMINISTRATOR)
def retire(request: StaffRequest, sensor_id: int) -> HttpResponse:
    placement = _placement(request, sensor_id)
    if request.method != "POST":
        return render(request, "sensors/retire.html", {"placement": placement})
    services.retire_sensor(placement.sensor, by=request.user)
    messages.success(request, _("The sensor is retired, and its token no longer works."))
    return redirect("sensors")


def _placement(request: StaffRequest, sensor_id: int) -> Placement:
    return get_object_or_404(placements_managed_by(request.user), sensor=sensor_id)


def _now(placement: Placement) -> dict[str, object]:
    now = timezone.now()
    return {"placement": placement, "row": status_of(placement, now), "panel": placement_check_of(placement, now)}


def _show_code(request: StaffRequest, placement: Placement, secret: str) -> HttpResponse:
    """No redirect: it would have to leave the code in the session."""
    code = certificate.pairing_code(secret)
    server, expires_at = request.build_absolute_uri("/").rstrip("/"), timezone.now() + CODE_LASTS
    context = {"placement": placement, "code": code, "server": server, "expires_at": expires_at}
    return render(request, "sensors/code.html", context)

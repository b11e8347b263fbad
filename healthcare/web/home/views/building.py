from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.accounts.queries import runs_the_home, units_of
from healthcare.home import services
from healthcare.home.models import Room, Unit
from healthcare.home.queries import corridor_order
from healthcare.web.access import StaffRequest, page
from healthcare.web.home.forms import RoomForm, RoomsForm, UnitForm
from healthcare.web.submitting import posted, saving, trying


@page(Role.ADMINISTRATOR)
def overview(request: StaffRequest) -> HttpResponse:
    rooms = Prefetch("rooms", Room.objects.order_by(*corridor_order()))
    units = _units(request).order_by("name").prefetch_related(rooms)
    return render(request, "home/building.html", {"units": units, "runs_the_home": runs_the_home(request.user)})


@page(Role.ADMINISTRATOR, whole_home=True)
def add_unit(request: StaffRequest) -> HttpResponse:
    form = UnitForm(posted(request))
    if form.is_valid():
        with saving(form):
            unit = services.add_unit(form.cleaned_data["name"], by=request.user)
            return redirect("rooms-add", unit.pk)
    return render(request, "home/unit.html", {"form": form})


@page(Role.ADMINISTRATOR, whole_home=True)
def unit(request: StaffRequest, unit_id: int) -> HttpResponse:
    unit = get_object_or_404(_units(request), pk=unit_id)
    form = UnitForm(posted(request), initial={"name": unit.name})
    if form.is_valid():
        with saving(form):
            services.rename(unit, form.cleaned_data["name"], by=request.user)
            return redirect("building")
    return render(request, "home/unit.html", {"form": form, "unit": unit})


@require_POST
@page(Role.ADMINISTRATOR, whole_home=True)
def remove_unit(request: StaffRequest, unit_id: int) -> HttpResponse:
    unit = get_object_or_404(_units(request), pk=unit_id)
    with trying(request):
        services.remove(unit, by=request.user)
    return redirect("building")


@page(Role.ADMINISTRATOR)
def add_rooms(request: StaffRequest, unit_id: int) -> HttpResponse:
    unit = get_object_or_404(_units(request), pk=unit_id)
    form = RoomsForm(posted(request))
    if form.is_valid():
        with saving(form):
            services.add_rooms(unit, by=request.user, **form.cleaned_data)
            return redirect("building")
    return render(request, "home/rooms.html", {"form": form, "unit": unit})


@page(Role.ADMINISTRATOR)
def room(request: StaffRequest, room_id: int) -> HttpResponse:
    room = _room(request, room_id)
    form = RoomForm(posted(request), initial={"name": room.name})
    if form.is_valid():
        with saving(form):
            services.rename(room, form.cleaned_data["name"], by=request.user)
            return redirect("building")
    return render(request, "home/room.html", {"form": form, "room": _room(request, room_id)})


@require_POST
@page(Role.ADMINISTRATOR)
def add_berth(request: StaffRequest, room_id: int) -> HttpResponse:
    room = _room(request, room_id)
    with trying(request):
        services.add_berth(room, by=request.user)
    return redirect("room", room_id)


@require_POST
@page(Role.ADMINISTRATOR)
def remove_berth(request: StaffRequest, room_id: int) -> HttpResponse:
    room = _room(request, room_id)
    with trying(request):
        if (name := request.POST.get("berth")) in room.places.values_list("name", flat=True):
            services.remove_berth(room, str(name), by=request.user)
    return redirect("room", room_id)


@require_POST
@page(Role.ADMINISTRATOR)
def remove_room(request: StaffRequest, room_id: int) -> HttpResponse:
    room = _room(request, room_id)
    with trying(request):
        services.remove(room, by=request.user)
    return redirect("building")


def _units(request: StaffRequest) -> QuerySet[Unit]:
    return units_of(request.user, Role.ADMINISTRATOR)


def _room(request: StaffRequest, room_id: int) -> Room:
    return get_object_or_404(Room, unit__in=_units(request), pk=room_id)

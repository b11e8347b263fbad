from collections.abc import Callable

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.gzip import gzip_page

from healthcare.accounts.models import CARE_ROLES
from healthcare.accounts.queries import units_of
from healthcare.alerts.queries import open_alerts_for
from healthcare.alerts.sensitivity import trial_until
from healthcare.audit.models import Action
from healthcare.care import checks, rechecks
from healthcare.home.models import Unit
from healthcare.home.queries import corridor_order
from healthcare.ingest.queries import reading_is_late
from healthcare.residents.models import Stay
from healthcare.residents.queries import current_stays_in, with_beds
from healthcare.web.access import StaffRequest, page
from healthcare.web.alerts.presenters.card import AlertCard
from healthcare.web.audit.looks import record_look, record_poll
from healthcare.web.pain.presenters.recheck import Due
from healthcare.web.ward.presenters.board import board_of
from healthcare.web.ward.presenters.calling import calling_for
from healthcare.web.ward.presenters.tiles import tiles_for


# Compressed, so neither may repeat anything from its address: the size would give away names (BREACH).
@gzip_page
@page(*CARE_ROLES)
def ward(request: StaffRequest) -> HttpResponse:
    return _show(request, "ward/page.html", record_look)


@gzip_page
@page(*CARE_ROLES, polled=True)
def live(request: StaffRequest) -> HttpResponse:
    return _show(request, "ward/live.html", record_poll)


def _show(request: StaffRequest, template: str, record: Callable[..., None]) -> HttpResponse:
    user, now, units = request.user, timezone.now(), list(units_of(request.user, *CARE_ROLES))
    cards = [AlertCard(alert, user, now) for alert in open_alerts_for(user)]
    cards.sort(key=lambda card: (not card.is_waiting, card.someone_is_going, card.alert.opened_at))
    tiles = tiles_for(_stays_in(units), now)
    record(user, Action.VIEWED_WARD, [tile.stay for tile in tiles])
    stays = {tile.stay.resident_id: tile.stay for tile in tiles}
    context = {
        "now": now,
        "cards": cards,
        "waiting": [card.alert for card in cards if card.is_waiting],
        "all_are_answered": all(card.someone_is_going for card in cards),
        "board": board_of(tiles, alerted={card.alert.resident_id for card in cards}),
        "rechecks": [(Due.of(each, now), stays[each.resident_id]) for each in rechecks.open_among(stays)],
        "reading_is_late": reading_is_late(now),
        "trial_until": trial_until(now),
        "calling": calling_for(user, request.roles, units, list(stays), now),
        "spot_checks": checks.waiting_for(user, now, [tile.stay for tile in tiles if not tile.consent_status.refusal]),
    }
    return render(request, template, context)


def _stays_in(units: list[Unit]) -> list[Stay]:
    """They share these units, which is quicker than loading a copy for each."""
    by_id, found = {unit.pk: unit for unit in units}, with_beds(current_stays_in(units))
    stays = list(
        found.select_related(None)
        .select_related("resident", "room")
        .order_by(*corridor_order("room__"), "resident__name")
    )
    for stay in stays:
        stay.room.unit = by_id[stay.room.unit_id]
    return stays

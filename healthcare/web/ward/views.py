from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.gzip import gzip_page

from healthcare.accounts.models import CARE_ROLES
from healthcare.alerts.queries import open_alerts_for
from healthcare.alerts.sensitivity import trial_until
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care import checks
from healthcare.ingest.queries import reading_is_late
from healthcare.residents.queries import stays_cared_for_by
from healthcare.web.access import StaffRequest, page
from healthcare.web.alerts.presenters.card import AlertCard
from healthcare.web.ward.presenters.board import board_of
from healthcare.web.ward.presenters.calling import calling_for
from healthcare.web.ward.presenters.tiles import tiles_for


# Compressed, so neither may repeat anything from its address: the size would give away names (BREACH).
@gzip_page
@page(*CARE_ROLES)
def ward(request: StaffRequest) -> HttpResponse:
    audit.record_view(request.user, Action.VIEWED_WARD)
    return _show(request, "ward/page.html")


@gzip_page
@page(*CARE_ROLES, polled=True)
def live(request: StaffRequest) -> HttpResponse:
    return _show(request, "ward/live.html")


def _show(request: StaffRequest, template: str) -> HttpResponse:
    user, now = request.user, timezone.now()
    cards = [AlertCard(alert, user, now) for alert in open_alerts_for(user)]
    cards.sort(key=lambda card: (card.someone_is_going, card.alert.opened_at))
    tiles = tiles_for(list(stays_cared_for_by(user)), now)
    context = {
        "now": now,
        "cards": cards,
        "waiting": [card.alert for card in cards if not card.someone_is_going],
        "board": board_of(tiles, alerted={card.alert.resident_id for card in cards}),
        "reading_is_late": reading_is_late(now),
        "trial_until": trial_until(now),
        "spot_checks": checks.waiting_for(user, now),
        "calling": calling_for(user, request.roles, [tile.stay.resident_id for tile in tiles], now),
    }
    return render(request, template, context)

"""The resolution panel, in its three modes."""

from django.http import QueryDict

from acts.desk.seat import Seat
from acts.games.kingdoms.panel.base import Panel
from acts.games.kingdoms.panel.contest import ContestPanel
from acts.games.kingdoms.panel.party import PartyPanel
from acts.games.kingdoms.panel.single import SinglePanel

MODES: dict[str, type[Panel]] = {
    panel.mode: panel for panel in (SinglePanel, ContestPanel, PartyPanel)
}


def panel_for(seat: Seat, data: QueryDict | None = None) -> Panel:
    return MODES.get(seat.params.get("mode", ""), SinglePanel)(seat, data)

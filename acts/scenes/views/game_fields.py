"""The fields that a Land's game adds to an order."""

from django.core.exceptions import ValidationError
from django.forms import BaseForm

from acts.games.base import game_of
from acts.scenes.models import Order, Scene
from kh_site.accounts.models import User
from kh_site.web.forms import posted
from kh_site.web.http import Request


def order_fields(request: Request, scene: Scene, order: Order | None = None) -> BaseForm | None:
    return game_of(scene.land).order_form(request.viewer, scene, posted(request), order)


def attach(actor: User, order: Order, form: BaseForm | None) -> None:
    if form is None:
        return
    if not form.is_valid():
        raise ValidationError("Nothing was sent: look at the choices under your order.")
    game_of(order.scene.land).attach_to_order(actor=actor, order=order, form=form)

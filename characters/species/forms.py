from collections.abc import Mapping
from typing import Any

from django import forms

from characters.species.tree import NAME_LIMIT, Tree, read_sides
from kh_site.sharing.forms import DescribeForm
from kh_site.web.forms import LineField, ParsedField


class SpeciesForm(DescribeForm):
    """A name, a box of dice for each Trait, and room to add a Trait without losing either."""

    new_trait = LineField(limit=NAME_LIMIT, label="New Trait", required=False)

    def __init__(self, data: Any, tree: Tree, sides: Mapping[int, int], **options: Any) -> None:
        super().__init__(data, **options)
        self.tree = tree
        self.fields["new_parent"] = parent_field(tree, required=False)
        for pk, trait in tree.traits.items():
            attrs = {"aria-label": f"Own dice for {trait}", "autocomplete": "off"}
            self.fields[f"dice-{trait.public_id}"] = ParsedField(
                read_sides,
                required=False,
                initial=f"2d{sides[pk]}" if pk in sides else "",
                widget=forms.TextInput(attrs),
            )

    @property
    def sides(self) -> dict[int, int]:
        """The dice in the boxes that could be read."""
        found = {
            pk: self.cleaned_data.get(f"dice-{t.public_id}") for pk, t in self.tree.traits.items()
        }
        return {pk: sides for pk, sides in found.items() if sides}


class TraitForm(forms.Form):
    name = LineField(limit=NAME_LIMIT, label="New Trait")

    def __init__(self, data: Any, tree: Tree) -> None:
        super().__init__(data)
        self.fields["parent"] = parent_field(tree, required=True)


def parent_field(tree: Tree, *, required: bool) -> forms.TypedChoiceField:
    traits = {trait.public_id: trait for trait in tree.traits.values()}
    choices = [(b.trait.public_id, "\u2003" * b.depth + b.trait.name) for b in tree.branches({})]
    return forms.TypedChoiceField(
        label="Under", choices=choices, coerce=traits.__getitem__, required=required
    )

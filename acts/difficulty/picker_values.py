"""What a row of the picker shows."""

from typing import NamedTuple


class RowValues(NamedTuple):
    """All that a row shows, as plain values, so that a row once drawn can be remembered."""

    prefix: str
    key: str
    id: str
    label: str
    value: str
    quantity: str
    note: str
    #: Each field that is wrong, and why.
    invalid: tuple[str, ...]
    errors: tuple[str, ...]
    scales: bool
    unit: str
    # An entry's alone.
    is_ticked: bool = False
    counted_in: str = ""
    other_value: str = ""
    notes: str = ""
    credit: str = ""
    version: str = ""
    # A new ruling's alone.
    number: int = 0
    per: str = ""
    beyond: str = ""

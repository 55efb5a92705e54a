"""Units of measure, and how one converts to another."""

from dataclasses import dataclass
from decimal import Decimal

from acts.difficulty.matching.words import fold


@dataclass(frozen=True)
class Unit:
    name: str
    measures: str
    #: In metres, kilograms or seconds. None for one with no agreed size, which is never converted.
    size: Decimal | None


_TABLE = """
length 0.0254 inches inch in ins " ″
length 0.3048 feet foot ft ' ′
length 0.9144 yards yard yd yds
length 1.8288 fathoms fathom
length 201.168 furlongs furlong
length 1609.344 miles mile mi
length 4828.032 leagues league
length 0.01 centimetres centimetre centimeters centimeter cm
length 1 metres metre meters meter m
length 1000 kilometres kilometre kilometers kilometer km
length ? paces pace strides stride
length ? cubits cubit
length ? storeys storey stories story floors
weight 0.028349523125 ounces ounce oz
weight 0.45359237 pounds pound lb lbs
weight 6.35029318 stone st
weight ? hundredweight cwt
weight ? tons ton
weight 0.001 grams gram grammes gramme g
weight 1 kilograms kilogram kilogrammes kilogramme kilos kilo kg kgs
weight 1000 tonnes tonne
time 1 seconds second secs sec s
time 60 minutes minute mins min
time 3600 hours hour hrs hr h
time 86400 days day nights night
time 604800 weeks week sennight
time 1209600 fortnights fortnight
time 2592000 months month
time 31536000 years year yrs
"""
UNITS = {
    spelling: Unit(spellings[0], measures, None if size == "?" else Decimal(size))
    for measures, size, *spellings in map(str.split, _TABLE.strip().splitlines())
    for spelling in spellings
}


def unit_called(name: str) -> Unit | None:
    return UNITS.get(fold(name).strip().removesuffix("."))


def convert(number: Decimal, given: Unit, wanted: Unit) -> Decimal | None:
    if given == wanted:
        return number
    if given.measures != wanted.measures or not (given.size and wanted.size):
        return None
    return number * given.size / wanted.size

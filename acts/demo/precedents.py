"""The difficulty lists that Saltmere and Highfell had before the story opens."""

from acts.demo.stage import Stage
from acts.difficulty.exchange import COLUMNS
from acts.difficulty.importing import import_entries
from acts.difficulty.lists import start_list
from acts.difficulty.writes import home_list
from kh_site.sharing.files.reading import read_table
from kh_site.sharing.writes import describe

HEADER = "situation;modifier;per;unit;beyond;category;keywords;notes"
SALTMERE = """
Running jump;-1;2;feet;12;Movement;leap gap;Needs a clear run-up
Climbing a wall;-1;10;feet;20;Movement;scale clamber;Rough stone or old brick
Swimming against the tide;-3;;;;Movement;ebb flood sluice;
Narrow footing;-2;;;;Movement;ledge beam plank;
Slippery ground;-2;;;;Movement;mud weed;Anything below the tideline
Heavy load;-1;20;pounds;40;Movement;carry haul;
Light rain;-1;;;;Weather;drizzle;
Strong wind;-2;;;;Weather;gust;
Fog;-2;;;;Weather;mist fret;For sight only
Darkness;-4;;;;Light;night unlit;Not for cats
Lantern light;-1;;;;Light;lamp candle;
Outnumbered;-1;1;foes;1;Fighting;surrounded;
Higher ground;1;;;;Fighting;stairs above;
Sneaking over noisy ground;-2;;;;Stealth;shingle creak;
Hostile listener;-3;;;;Talk;angry persuade;
Rowdy audience;-2;;;;Talk;tavern sing;
Improvised tools;-2;;;;Craft;makeshift;
"""
HIGHFELL = """
Running jump;-1;1;metres;3;Movement;leap crevasse;
Wall climb;-1;15;feet;15;Movement;crag;
Narrow footing;-2;;;;Movement;ledge;
Slippery ground;-4;;;;Movement;ice verglas;Ice, mostly
Deep snow;-1;6;inches;12;Movement;drift wade;
Bitter cold;-2;;;;Weather;frost numb;For work with the fingers
Strong wind;-3;;;;Weather;gale;
Fog;-2;;;;Weather;cloud;
Light rain;0;;;;Weather;;Nobody here notices it
Darkness;-2;;;;Light;night;Snow gives back some light
Old trail;-1;1;days;1;Wilds;tracks spoor;
Lighting a fire with damp wood;-3;;;;Wilds;tinder flint;
"""


def add(stage: Stage) -> None:
    saltmere, highfell = stage.lands["saltmere"], stage.lands["highfell"]
    town = home_list(saltmere)
    describe(
        actor=saltmere.keeper,
        work=town,
        name="Roofs and tides",
        description="Rulings for a wet, low town: rooftops, mud and argument.",
    )
    pass_ = start_list(
        actor=highfell.keeper,
        land=highfell,
        name="Above the treeline",
        description="Snow, ice and thin air, as we have ruled them over two winters.",
    )
    for into, rows in ((town, SALTMERE), (pass_, HIGHFELL)):
        table = read_table((HEADER + rows).encode(), COLUMNS)
        import_entries(actor=into.land.keeper, into=into, table=table)

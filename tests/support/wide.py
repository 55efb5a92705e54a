#: The pages whose lists grow with a Land, and who opens each. `{}` is a scene in play.
PAGES = {
    "Home": ("busy", "/"),
    "A Creator's home": ("creator", "/"),
    "Land": ("busy", "/lands/big/"),
    "Lore": ("busy", "/lands/big/lore/"),
    "Table talk": ("busy", "/lands/big/talk/"),
    "Pulse": ("creator", "/desk/lands/big/pulse/"),
    "Record": ("creator", "/desk/lands/big/record/"),
    "Characters": ("creator", "/lands/big/characters/"),
    "Members": ("creator", "/lands/big/members/"),
    "Compare": ("creator", "/lands/big/difficulty/compare/"),
    "Manage scene": ("creator", "/scenes/{}/manage/"),
    "The empty search form": ("busy", "/search/"),
}

"""import-linter holds imports to the layers. These hold what it cannot see to the same layers."""

import re
import tomllib
from graphlib import TopologicalSorter
from itertools import product

import grimp
from django.template.backends.django import get_installed_libraries

from tests.support.site import ROOT

PACKAGES = ("acts", "characters", "kh_site")
CONTRACTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"][
    "contracts"
]
#: The code that draws a folder of templates, where the folder's name does not say.
DRAWN_BY = {
    "acts.scenes": "acts.scenes.views",
    "acts.games": "acts.games.roll_form",
    "acts.games._act_summary": "acts.games.base",
    "acts.games._act_public_summary": "acts.games.base",
}
CLEARING = "acts.chronicle.tasks.clear_old_exports"


def place(module, contract):
    """Its layer's number from the top, and its group of those that may use each other."""
    for number, layer in enumerate(contract["layers"]):
        for name, container in product(re.split(" [|:] ", layer), contract.get("containers", [""])):
            if f"{module}.".startswith(f"{container}.{name}.".lstrip(".")):
                return number, layer if " : " in layer else name
    return None


def is_forbidden(user, used):
    for contract in (one for one in CONTRACTS if one["type"] == "layers"):
        here, there = place(user, contract), place(used, contract)
        if here and there and there[0] <= here[0] and here != there:
            return True
    return False


def module_of(template):
    name = template.partition(".")[0].replace("/", ".")
    if not name.startswith(PACKAGES):
        return "kh_site.web"
    return DRAWN_BY.get(name) or DRAWN_BY.get(folder := name.rpartition(".")[0], folder)


def uses():
    """Each template, tag library and dotted path that is named in a template or in a string."""
    libraries = get_installed_libraries()
    for file in (ROOT / "templates").rglob("*.*"):
        user, text = module_of(file.relative_to(ROOT / "templates").as_posix()), file.read_text()
        for name in re.findall(r'{% (?:include|extends|fragment) "([^"]+)"', text):
            yield user, module_of(name)
        for name in " ".join(re.findall(r"{% load (.+?) %}", text)).split():
            yield user, libraries[name]
    for file in (one for package in PACKAGES for one in (ROOT / package).rglob("*.py")):
        user = ".".join(file.relative_to(ROOT).with_suffix("").parts)
        if not re.match(r"kh_site\.(settings|urls)|.*\.migrations\.", user):
            for name in re.findall(rf'"((?:{"|".join(PACKAGES)})[./][\w./]+)', file.read_text()):
                if not name.startswith("kh_site.settings"):
                    yield user, module_of(name) if "/" in name else name


def test_no_template_or_task_name_reaches_up_a_layer():
    found = set(uses())
    assert {("acts.desk", "acts.turns"), ("acts.leaving.deleting", CLEARING)} <= found
    assert is_forbidden("acts.turns", "acts.desk")
    assert is_forbidden("characters.concepts", "acts.notices.tasks.send_notice")
    assert sorted(pair for pair in found if is_forbidden(*pair)) == []


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 300

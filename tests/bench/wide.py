"""Builds the usual site and the wide one, and prints their pages' times and the mixed load."""

import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.bench import contender, load
from tests.bench.release import check_out, copy_of_site
from tests.bench.turns import TEXTS, Contender, take_turns
from tests.support.site import Site

SETTINGS = {"KH_DEMO": 1, "KH_POSTS_PER_HOUR": 100_000}


def new_site(folder, **environment):
    site = Site(folder, **SETTINGS | environment)
    site.patience = 900
    return site


def report(options):
    sizes = [1, options.times] if "wide" in options.only else [1]
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as stack:
        folder = Path(temporary)
        demo = new_site(folder / "demo")
        demo.kh("demo", "--long-scene", 100)
        (folder / "texts.json").write_text(demo.python(TEXTS))
        sites = {"SQLite": [new_site(folder / f"sqlite-{size}") for size in sizes]}
        for site, size in zip(sites["SQLite"], sizes, strict=True):
            shutil.copytree(demo.data, site.data)
            site.kh("demo", "--wide", size)
        usual = {"Ours": sites["SQLite"][0]}
        if options.beside:
            code = check_out(options.beside, folder / "release")
            copies = [copy_of_site(site, code, SETTINGS) for site in sites["SQLite"]]
            sites[f"{options.beside}, SQLite"], usual[options.beside] = copies, copies[0]
        if "wide" in options.only:
            with ExitStack() as databases:
                if options.postgres:
                    sites["PostgreSQL"] = on_postgres(folder, sizes, databases)
                time_pages(folder, sites, options, stack)
        if "load" in options.only:
            # The target is three times the release's users, so each step is beside its third.
            steps = {"Ours": options.users, options.beside: [n // 3 for n in options.users]}
            load.report(usual, steps, options.seconds)


def on_postgres(folder, sizes, stack):
    from tests.support.postgres import new_database, running_postgres

    server, sites = stack.enter_context(running_postgres(durable=True)), []
    for size in sizes:
        url = stack.enter_context(new_database(server))
        sites.append(new_site(folder / f"postgres-{size}", DATABASE_URL=url))
        sites[-1].kh("demo", "--wide", size)
    return sites


def time_pages(folder, sites, options, stack):
    def start(module, place, site):
        one = Contender(sys.executable, module, place, [1_000], site.environment)
        stack.callback(one.stop)
        return one

    floor = start("floor", folder / "floor", sites["SQLite"][0])
    pairs = {
        name: [start("wide_pages", site.folder, site) for site in pair]
        for name, pair in sites.items()
    }
    take_turns([floor, *(one for pair in pairs.values() for one in pair)], options.rounds)
    stack.close()
    base = median(floor.times[contender.FIRST_PAGE])
    for name, (usual, wide) in pairs.items():
        print(f"| {name} | Usual | ÷ floor | {options.times} times | ÷ usual | HTML |")
        print("|---" * 6 + "|")
        for case in usual.times:
            before, after = median(usual.times[case]), median(wide.times[case])
            sizes = " / ".join(f"{one.weight[case] / 1000:,.0f}" for one in (usual, wide))
            cells = [usual.cell(case), f"{before / base:.1f}", wide.cell(case)]
            print(f"| {case} | {' | '.join(cells)} | {after / before:.1f} | {sizes} kB |")
        print(flush=True)

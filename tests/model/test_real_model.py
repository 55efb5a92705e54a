import json
import shutil
import subprocess
import time
from collections import Counter
from contextlib import closing

import pytest

from acts.difficulty.duplicates import likely_duplicates
from acts.difficulty.finding import Finder
from acts.difficulty.ruling import Ruling
from acts.difficulty.trial import suggestions_for
from acts.difficulty.uses import Pick
from acts.meaning.installed import model_in_use
from acts.meaning.process import ModelProcess
from tests.support import suggestions
from tests.support.difficulty import add, use
from tests.support.jobs import run_jobs
from tests.support.meaning import (
    measure_entries,
    measure_pairs,
    measure_skills,
    settings_in,
    whole_lists,
)
from tests.support.site import Site
from tests.support.suggestions import CHASE, CRYPT

ORDER = "Pell tries to extort money from the captain."
COUNTS = (
    "print(OrderScores.objects.count(), Order.objects.waiting().count(),"
    " EntryVector.objects.count(), Entry.objects.in_use().count())"
)


@pytest.fixture
def process(model):
    with closing(ModelProcess(model_in_use())) as process:
        yield process


def suggest(site, **environment):
    (site.folder / "list.csv").write_text("situation,modifier\nBlackmail,2\nLight rain,-1\n")
    done = subprocess.run(
        [*site.command, "difficulty", "suggest", site.folder / "list.csv"],
        env=site.environment | environment,
        input=f"{ORDER}\nI agree with Tom.\n",
        capture_output=True,
        text=True,
        check=True,
    )
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def test_the_cases_kept_aside_score_as_the_docs_say(process):
    settings = [*settings_in("kept-aside"), *whole_lists("kept-aside")]
    counts = measure_entries(settings, process) | measure_skills("kept-aside", process)
    floors = {"plain": 0.88, "long": 0.85, "oblique": 0.8, "posts": 0.88, "short": 0.78}
    floors |= {"mixed": 0.7}
    for kind, least in (floors | {"skills": 0.65}).items():
        assert counts[kind]["found"] / counts[kind]["right"] >= least, kind
    every = sum((counts[kind] for kind in floors), Counter())
    assert every["found"] / every["right"] >= 0.8
    assert counts["idle"]["empty"] / counts["idle"]["orders"] >= 0.6
    joined = measure_pairs("kept-aside", process)
    assert len(joined["same"]) >= 5
    assert joined["different"] == []


def test_a_list_with_keywords_is_served_as_well_as_by_words(model):
    rows = suggestions.read("orders.tsv") + suggestions.read("as-played.tsv")
    offers = suggestions_for(suggestions.SAMPLE, [row["order"] for row in rows], pytest.fail)
    right = [set(row["entries"].split("|")) for row in rows]
    found = [one & {each.situation for each in got} for one, got in zip(right, offers, strict=True)]
    assert sum(map(len, found)) / sum(map(len, right)) >= 0.95


def test_the_adapter_is_left_out_for_another_model(model):
    import numpy as np

    from acts.meaning.encoder import Encoder
    from acts.meaning.worker import Worker

    class Other(Encoder):
        def tokens_of(self, text):
            return super().tokens_of(text)[:, ::-1]

    files = str(model_in_use().weights), str(model_in_use().tokenizer)
    usual, other = (Worker(one(*files)) for one in (Encoder, Other))
    cosine = usual.vector_of("Blackmail") @ usual.vector_of(ORDER)
    [(_, adapted)], [(_, plain)] = (
        one.score([[ORDER]], ["Blackmail"], 1) for one in (usual, other)
    )
    assert np.isclose(plain, cosine, atol=0.001)
    assert not np.isclose(adapted, cosine, atol=0.001)


def test_odd_orders_are_read(model):
    orders = [
        "\0",
        "\ud800 half",
        "字" * 30_000,
        "a" * 30_000,
        "The " * 6_000,
        "… !",
        "Go. " * 5_000,
    ]
    assert len([*suggestions_for([Ruling("7", 1)], orders, pytest.fail)]) == len(orders)


def test_the_crypt_is_not_rainy_and_a_lesson_still_counts(cast, model):
    rain, _, cursed = (
        add(cast.creator, cast.land, Ruling(name, -1))
        for name in ("Light rain", "Running jump", "Cursed")
    )
    for body in CHASE:
        order = cast.order(cast.isolde, body)
        use(cast.creator, cast.land, Pick("Light rain", -1, rain), order=order, text=body)
    use(cast.creator, cast.land, Pick("Cursed", -1, cursed), text="I wear the glimmer crown.")
    crown = "Bram polishes the glimmer crown."
    for body in [*CRYPT, crown]:
        cast.order(cast.isolde, body)
    run_jobs()
    finder = Finder(cast.land)
    assert rain not in [each.entry for talk in CRYPT for each in finder.suggest(talk)]
    assert cursed in [each.entry for each in finder.suggest(crown)]


def test_a_characters_name_brings_no_entry_with_it(cast, model):
    gale, wall = (add(cast.creator, cast.land, Ruling(name, -1)) for name in ("Gale", "Wall climb"))
    talk, climb = 'Bram nods. "Agreed. Tomorrow, then."', "Bram climbs the 15 metre wall."
    wind = "Bram leans into the howling wind."
    for body in (talk, climb, wind):
        cast.order(cast.bram, body)
    run_jobs()
    finder = Finder(cast.land)
    assert finder.suggest(talk) == []
    assert [each.entry for each in finder.suggest(climb)] == [wall]
    assert finder.suggest(wind)[0].entry == gale


def test_duplicates_are_other_names_and_not_opposites(cast, model):
    names = ["Light rain", "Drizzle", "Heavy rain", "Noisy tavern", "Loud inn", "Quiet inn"]
    names += ["Mounted, attacking a man on foot", "On foot, attacking a mounted man"]
    for name in names:
        add(cast.creator, cast.land, Ruling(name, -1))
    run_jobs()
    pairs = {(one.situation, other.situation) for one, other in likely_duplicates(cast.land)}
    assert pairs == {("Light rain", "Drizzle"), ("Noisy tavern", "Loud inn")}


def test_the_command_uses_the_download_with_no_database_and_no_hub(downloaded, tmp_path):
    assert suggest(Site(tmp_path)) == ([[], []], "")
    assert suggest(downloaded, HF_HUB_OFFLINE="1") == ([["Blackmail"], []], "")
    assert [path.name for path in downloaded.data.iterdir()] == ["models"]


def test_damaged_files_are_named_and_replaced_and_a_refused_download_leaves_nothing(
    downloaded, model, tmp_path
):
    site = Site(tmp_path / "damaged")
    copy = shutil.copytree(model, site.data / "models" / model.name)
    (copy / "onnx/model_quantized.onnx").write_text("cut short")
    assert "could not be loaded" in site.refusal("model", "check")
    found, said = suggest(site)
    assert found == [[], []]
    assert "words alone" in said
    assert "works" in site.kh("model", "download")

    offline = Site(tmp_path / "offline", HF_HUB_OFFLINE=1)
    assert "could not be downloaded" in offline.refusal("model", "download")
    assert not [*(offline.data / "models").iterdir()]
    assert "not a folder with" in Site(tmp_path, KH_MODEL=tmp_path).refusal("model", "download")


def test_a_served_site_reads_what_it_had_and_does_so_again_after_a_restore(model, tmp_path):
    def wait_until_read(site):
        for _ in range(60):
            scored, orders, embedded, entries = map(int, site.python(COUNTS).split())
            if (scored, embedded) == (orders, entries):
                return min(orders, entries)
            time.sleep(1)
        return 0

    site = Site(tmp_path / "site")
    shutil.copytree(model, site.data / "models" / model.name)
    with site.serve("--demo", "--with-model", "--workers", "2") as server:
        assert wait_until_read(site)
        assert site.enter("creator").get("/desk/").page.select("main")
    assert "Traceback" not in server.output
    site.kh("backup", tmp_path / "backup.zip")

    restored = Site(tmp_path / "restored", KH_MODEL=model)
    restored.kh("restore", tmp_path / "backup.zip")
    assert restored.python(COUNTS).split()[::2] == ["0", "0"]
    with restored.serve("--demo"):
        assert wait_until_read(restored)

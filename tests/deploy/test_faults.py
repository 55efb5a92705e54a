from tests.deploy.fault_run import FAULTS, FIGHTS, WRITERS, fault_run

AT_LEAST = {"order": WRITERS, "roll": WRITERS, "result": WRITERS + FIGHTS, "round": FIGHTS}
AT_LEAST |= {"change": FIGHTS, "story": 1, "list": 1, "reply": 1}


def test_through_kills_every_acknowledged_write_is_there_whole_and_once(new_site):
    figures = fault_run(new_site(), kills=2, calm_writes=2 * WRITERS)
    assert figures["cut off and sent again"], "no kill met a write"
    assert [kind for kind, n in AT_LEAST.items() if figures["acknowledged"][kind] < n] == []
    assert figures["led to"].keys() == {"possession", "post", "entry", "mail"}
    assert {fault: figures[fault] for fault in FAULTS if figures[fault]} == {}

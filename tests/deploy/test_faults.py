from tests.deploy.fault_run import FAULTS, WRITERS, fault_run


def test_through_kills_every_acknowledged_write_is_there_whole_and_once(new_site):
    figures = fault_run(new_site(), kills=2, calm_writes=2 * WRITERS)
    assert figures["cut off and sent again"] > 0, "no kill met a write"
    assert min(figures["acknowledged"][kind] for kind in ("order", "roll", "result")) >= WRITERS
    assert {fault: figures[fault] for fault in FAULTS if figures[fault]} == {}

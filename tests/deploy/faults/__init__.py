"""The parts of the fault run, which `tests/deploy/fault_run.py` puts together."""

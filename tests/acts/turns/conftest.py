from tests.support.jobs import mailbox, travel  # noqa: F401

from tests.access.table import SIGNED_IN, Route

ROUTES = [
    Route("account_data", get=SIGNED_IN),
    Route("account_data_file", get=SIGNED_IN, is_page=False),
    Route("account_delete", get=SIGNED_IN, post=SIGNED_IN),
]

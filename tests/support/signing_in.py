from tests.support.cast import PASSWORD
from tests.support.tab import Tab


def sign_in(login, password=PASSWORD):
    return Tab(url="/accounts/login/").submit("Sign in", login=login, password=password)


def is_signed_in(tab):
    return tab.client.get("/accounts/profile/").status_code == 200

import secrets

from kh_site.ids import ALPHABET, LENGTH, new_public_id


def test_every_id_can_be_drawn_and_each_from_one_number(monkeypatch):
    def drawn(number):
        monkeypatch.setattr(secrets, "randbelow", lambda count: number % count)
        return new_public_id()

    first, second, last = ALPHABET[0], ALPHABET[1], ALPHABET[-1]
    assert (drawn(0), drawn(-1)) == (first * LENGTH, last * LENGTH)
    for place in range(LENGTH):
        assert drawn(len(ALPHABET) ** place) == (first * place + second).ljust(LENGTH, first)

from django.template import Context, Template

PAGE = Template(
    '{% load fragments %}{% fragment "acts/desk/_sides.html#present" id="a" name=name %}'
)


def test_a_fragment_sees_only_its_values_and_follows_them():
    first, second = (
        PAGE.render(Context({"name": name, "desk_url": "/secret/"})) for name in ("Odo", "<b>")
    )
    assert ">Odo</a>" in first
    assert ">&lt;b&gt;</a>" in second
    assert "secret" not in first + second

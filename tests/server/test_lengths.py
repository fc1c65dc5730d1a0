import pytest

from server.files import InputError, parse_length_mm, parse_size_mm


@pytest.mark.parametrize(
    ("text", "length_mm"),
    [
        ("850mm", 850),
        ("85cm", 850),
        (" 85 CM ", 850),
        ("85\u00a0cm", 850),
        ("0,85 m", 850),
        (".85m", 850),
        ("1.200 m", 1200),
        ("1,200 mm", 1200),
        ("1m 20cm", 1200),
        ("33.5in", 850.9),
        ('33.5"', 850.9),
        ("33.5 in.", 850.9),
        ("33 1/2 inches", 850.9),
        ("33½ in", 850.9),
        ("2ft 9in", 838.2),
        ("2'9\"", 838.2),
        ("85 centimetres", 850),
    ],
)
def test_lengths_as_people_write_them(text, length_mm):
    assert parse_length_mm(text) == pytest.approx(length_mm)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("85", "85 what"),
        ("0,85", "0,85 what"),
        ("85 furlongs", "not a unit"),
        ("tall", "not a length"),
        ("", "not a length"),
        ("-85cm", "not a length"),
        ("1.2.3m", "not a length"),
        ("0cm", "no length"),
    ],
)
def test_a_doubtful_length_is_questioned(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_length_mm(text)


@pytest.mark.parametrize("text", ["1024x512mm", "1024 X 512 mm", "102,4 cm × 0.512 m", "128x64 studs"])
def test_sizes(text):
    assert parse_size_mm(text) == pytest.approx((1024, 512))


@pytest.mark.parametrize(("text", "cause"), [("1024x512", "512 what"), ("1024mm", "not a size")])
def test_a_doubtful_size_is_questioned(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_size_mm(text)

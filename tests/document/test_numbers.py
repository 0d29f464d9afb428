import pytest

from slr_report.document import english, numbers
from slr_report.document.units import Unit


def spaced(text):
    return text.replace(numbers.NO_BREAK, " ")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.00015, "0.000150"),
        (-0.5735, "−0.574"),
        (2.675, "2.68"),
        (999.6, "1,000"),
        (1459.63, "1,460"),
        (123456, "123,500"),
        (1.5e-9, "1.50 × 10⁻⁹"),
        (-2.5e21, "−2.500 × 10²¹"),
        (0, "0"),
    ],
)
def test_significant_digits(value, text):
    assert spaced(numbers.significant(value)) == text


def test_halves_round_away_from_zero_and_zero_has_no_sign():
    assert [numbers.fixed(value, 0) for value in (0.5, 2.5, -2.5, -0.2)] == ["1", "3", "−3", "0"]


@pytest.mark.parametrize(
    ("value", "alpha", "text"),
    [
        (0.0321, 0.05, "0.032"),
        (0.04996, 0.05, "0.04996"),
        (0.05004, 0.05, "0.05004"),
        (0, 0.05, "< 0.0001"),
        (3e-5, 1e-6, "0.000030"),
        (1, 0.05, "> 0.99"),
    ],
)
def test_a_rounded_p_stays_on_its_side_of_alpha(value, alpha, text):
    assert spaced(numbers.p_value(value, alpha)) == text


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert [numbers.percent(share) for share in (0.4783, 0.99996, 0.0001)] == ["47.8%", "99.996%", "less than 0.1%"]


@pytest.mark.parametrize(
    ("unit", "number", "text"),
    [
        ("minutes", "1", "1 minute"),
        ("minute", "2", "2 minutes"),
        ("inches", "1", "1 inch"),
        ("cubic feet", "1", "1 cubic foot"),
        ("points per game", "1", "1 point per game"),
        ("ms", "1", "1 ms"),
        ("degrees Celsius", "1", "1 degree Celsius"),
        ("millions of dollars", "1.87", "$1.87 million"),
        ("million USD", "−3", "−$3 million"),
        ("$M", "2", "$2 million"),
        ("US dollars", "5", "$5"),
        ("€ per hour", "9", "€9 per hour"),
        ("percent", "42", "42%"),
        ("thousands of people", "1", "1 thousand people"),
    ],
)
def test_units(unit, number, text):
    assert spaced(Unit.parse(unit).attach(number)) == text


@pytest.mark.parametrize(
    ("name", "label", "unit"),
    [
        ("ad_spend", "ad spend", None),
        ("AdSpend", "ad spend", None),
        ("Sepal.Length", "sepal length", None),
        ("MRI_Count", "MRI count", None),
        ("Weight (kg)", "weight", "kg"),
        ("body_mass_g", "body mass", "g"),
        ("Berri 1", "Berri 1", None),
        ("pH", "pH", None),
        ("price_per_kg", "price per kg", None),
        ("Score (final)", "Score (final)", None),
    ],
)
def test_names_become_words(name, label, unit):
    assert english.name_in_words(name) == (label, unit)


@pytest.mark.parametrize(
    "pair",
    [
        "possum/possums", "county/counties", "day/days", "person/people", "match/matches", "bag of flour/bags of flour",
        "knife/knives", "thesis/theses", "gulf/gulfs", "woman/women", "fisherman/fishermen", "seaman/seamen",
        "policeman/policemen", "specimen/specimens", "abdomen/abdomens", "culmen/culmens", "lumen/lumens",
        "human/humans", "caiman/caimans", "German/Germans",
    ],
)  # fmt: skip
def test_plurals_go_both_ways(pair):
    one, many = pair.split("/")
    assert (english.plural(one), english.singular(many), english.singular(one)) == (many, one, one)
    assert not english.is_plural(one)


def test_plurals_of_abbreviations_and_of_words_that_have_none():
    assert list(map(english.plural, ["SKU", "PhD", "fish"])) == ["SKUs", "PhDs", "fish"]


@pytest.mark.parametrize(
    ("unit", "number", "text"),
    [
        ("thousands of dollars", "5.003", "$5,003"), ("thousands of dollars", "0.0429", "$42.90"),
        ("$", "0.5", "$0.50"),
        ("thousands of cars", "0.8", "800 cars"), ("thousands of cars", "440", "440 thousand cars"),
        ("millions of dollars", "0.02", "$20,000"), ("millions of dollars", "2.5", "$2.5 million"),
        ("thousandths of an inch", "0.281", "0.281 thousandths of an inch"),
    ],
)  # fmt: skip
def test_a_scale_is_written_as_people_write_it(unit, number, text):
    assert spaced(Unit.parse(unit).attach(number)) == text


def test_a_range_keeps_to_one_scale():
    assert spaced(Unit.parse("thousands of cars").attach_to_range("0.800", "1.163")) == "800 to 1,163 cars"


@pytest.mark.parametrize("name", ["dose_mg_kg", "area_sq_ft", "volume_cubic_cm", "conc_ng_ml", "price_usd_kg"])
def test_part_of_a_compound_unit_is_not_taken_for_the_whole(name):
    assert english.name_in_words(name) == (name.replace("_", " "), None)

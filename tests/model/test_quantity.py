from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer.model.quantity import parse_quantity
from analyzer.model.resources import percent
from analyzer.model.words import amount, duration

FACTORS = {
    "n": Fraction(1, 10**9),
    "m": Fraction(1, 1000),
    "": 1,
    "k": 1000,
    "G": 10**9,
    "Ki": 1024,
    "Gi": 2**30,
    "e3": 1000,
}


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("1.5Gi", "1536Mi"), ("2.2Gi", "2362232012800m"), ("0.1", "100m"), ("1000m", "1"), ("1000", "1k"),
        ("1024", "1024"), ("0.5Ki", "512"), ("1e3", "1e3"), ("12e2", "1200"), ("9e-1", "900e-3"), ("0.0000000001", "1n"),
        ("0Gi", "0"), (0.5, "500m"), (2, "2"), (1e9, "1G"), ("16Ei", "9223372036854775807"),
    ],
)  # fmt: skip
def test_prints_as_kubernetes_does(written, printed):
    assert str(parse_quantity(written)) == printed


@pytest.mark.parametrize("written", ["1GB", "1K", "", "Mi", "1 Gi", "1e999", "9" * 41, "\u0661"])
def test_rejects(written):
    with pytest.raises(ValueError, match="not a quantity"):
        parse_quantity(written)


@given(st.integers(0, 10**6), st.integers(0, 999), st.sampled_from(sorted(FACTORS)))
def test_is_exact_and_survives_printing(whole, thousandths, suffix):
    quantity = parse_quantity(f"{whole}.{thousandths:03}{suffix}")
    assert quantity.nanos == -(-(whole + Fraction(thousandths, 1000)) * FACTORS[suffix] * 10**9 // 1)
    assert parse_quantity(str(quantity)).nanos == quantity.nanos


def test_a_sum_takes_the_format_of_its_first_addend_that_is_not_zero():
    zero, binary, decimal = map(parse_quantity, ("0Gi", "1000Ki", "1024k"))
    assert (str(zero + binary + decimal), str(zero + decimal + binary)) == ("2000Ki", "2048k")


def test_a_masked_addend_masks_the_sum():
    masked, known = parse_quantity("***HIDDEN***"), parse_quantity("1")
    assert all(each.masked for each in (masked + known, known + masked, known.max(masked), masked.max(known)))


@pytest.mark.parametrize(("part", "whole", "share"), [(125, 4000, 3.13), (1, 3, 33.33), (5, 0, None), (None, 1, None)])
def test_percentages_round_halves_away_from_zero(part, whole, share):
    assert percent(part, whole) == share


def test_amounts_are_in_units_that_people_read():
    assert [amount("memory", 2362232013), amount("cpu", 250), amount("cpu", 1200)] == ["2.2Gi", "250m", "1.2"]


def test_ages():
    assert [duration(s) for s in (-2, -1, 119, 120, 599, 28_799, 172_800)] == [
        "<invalid>",
        "0s",
        "119s",
        "2m",
        "9m59s",
        "7h59m",
        "2d",
    ]

import math

import pytest

from loraicn import InputError
from loraicn.model.expressions import evaluate_text
from loraicn.model.values import Number, as_constant


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3", Number(7)),
        ("2 ^ 3 ^ 2", Number(512)),
        ("-2 ^ 2", Number(4)),
        ("7 / 2", Number(3.5)),
        ("-7 % 3", Number(-1)),
        ("0x1F", Number(31)),
        ("int(2.9)", Number(2)),
        ("1min 30s", Number(90, "s")),
        ("1h / 30min", Number(2)),
        ("inf s", Number(math.inf, "s")),
        ("max(1min, 30s)", Number(1, "min")),
        ('"a" + string(1 + 1)', "a2"),
        ('1 < 2 && !(2s > 1min) ? "yes" : nonsense', "yes"),
        ("true || nonsense", True),
    ],
)
def test_values(text, expected):
    assert evaluate_text(text) == expected


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ("0.5h", "s", 1800),
        ("1kB", "B", 1000),
        ("1KiB", "B", 1024),
        ("100mW", "dBm", 20),
        ("1s + 500ms", "ms", 1500),
    ],
)
def test_units(text, unit, expected):
    assert as_constant(evaluate_text(text), unit) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        "1s + 1m",
        "1s * 1s",
        '1 + "a"',
        "1 ? 2 : 3",
        "sqrt(-1)",
        "9 ^ 9 ^ 9",
        "2 ^ 63",
        "1 % 0",
        '__import__("os")',
        "1 +",
    ],
)
def test_nonsense_is_a_clean_error(text):
    with pytest.raises(InputError):
        evaluate_text(text)

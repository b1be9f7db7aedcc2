"""Expressions that are easy to get wrong, with what `opp_run` of OMNeT++ 6.1.0 makes of them.

tests/model holds the front end to these tables, and tests/omnetpp holds the tables to `opp_run`.
"""

import math

from loraicn.model.values import Number

AS_IN_OMNETPP = [
    ("int(-2.5)", Number(-3)),
    ('int("-1.5s")', Number(-2, "s")),
    ("1min + 30s", Number(90, "s")),
    ("30s + 1min", Number(90, "s")),
    ("1.5min + 30s", Number(2.0, "min")),
    ("1min % 45s", Number(15, "s")),
    ("1.0s", Number(1, "s")),
    ("max(30s, 1min)", Number(1, "min")),
    ("min(1, 2.5)", Number(1)),
    ("fabs(-2s)", Number(2.0, "s")),
    ("fmod(100s, 1min)", Number(40.0, "s")),
    ("2minutes / 30Seconds", Number(4.0)),
    ("ms(2s)", Number(2000.0, "ms")),
    ("--3dBm", Number(3, "dBm")),
    ("log(0)", Number(-math.inf)),
    ("1 / -0.0", Number(-math.inf)),
    ("6 & 3 | 8 # 1", Number(11)),
    ("~5", Number(-6)),
    ("1 << 64", Number(0)),
    ("8 << -2", Number(2)),
    ("1s <=> 2ms", Number(1.0)),
    ("true ## true || false", False),
    ('"a.b" =~ "*"', False),
    ('"a.b" =~ "**"', True),
    ('"a7b2" =~ "**{5..9}**"', True),
    ('"n13" =~ "n1{0..5}"', True),
    ('"a" =~ "{z-a}"', False),
    (r'"\x41\x42"', "AB"),
    ('string("a")', '"a"'),
    ("string(0.05s)", "50ms"),
    ("string(25000.5m)", "25.0005km"),
    ('length("é")', Number(2)),
    ('"a.b".substringAfter(".").toUpper()', "B"),
    ("63.fabs()", Number(63.0)),
    ('bool("yes")', False),
]
REFUSED_BY_OMNETPP = [
    ("2 ^ -1", r"write the base as 2\.0"),
    ("2dBm + 3dBm * 2", r'replaceUnit\(.*"dBm"\)'),
    ("-(true ? 3dBm : 4dBm)", "decibels"),
    ("2.5 % 2", "fmod"),
    (r'"C:\data"', "no escape sequence"),
    ("30s 1min", "do not get smaller"),
    ("1.", "needs a digit"),
    ("9223372036854775808", "overflows"),
    ("9007199254740993 + 0.5", "lose digits"),
    ('choose(-1, "a b")', "index -1 in choose"),
    ('choose(2, "a b")', "no word 2"),
    ("select(-1, 1, 2)", "index -1 in select"),
    ("select(-3, 1, 2)", "no choice -3"),
    ("uniform(2, 1)", "a above b"),
    ("intuniform(1s, 1min)", "one unit"),
    ("intuniform(0.5, 2)", "the double 0.5"),
    ("lognormal(1s, 1s)", "a unit in lognormal"),
    ('"a" =~ "{a"', "not closed"),
]
#: With their right values.
MISCALCULATED_BY_OMNETPP = [
    ('convertUnit(30min, "s")', Number(1800, "s")),
    ("1s + 500ns", Number(1.0000005, "s")),
    ("1kB + 1KiB", Number(2.024, "kB")),
    ("-1s < -1ns", True),
    ('endsWith("a", "ab")', False),
    ('replace("abab", "ab", "")', ""),
]

"""Quoting for the shells of Windows."""

import pytest

from svmdesk.export.command import command_line


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\data\größe.csv", r"C:\data\größe.csv"),
        ("--threshold=-0.5", "--threshold=-0.5"),
        *(
            (word, f'"{word}"')
            for word in (">50K", "<=50K", "R&D", "a|b", "a,b", "a b", "it's", "")
        ),
        ("price ($)", '"price ($)"'),
        (">$50K", '">`$50K"'),
        ("$(calc)", '"`$(calc)"'),
        ("“a”", '"`“a`”"'),
        ('5" & up', '"5"" & up"'),
        ("a b\\", '"a b\\\\"'),
        ("two\r\nlines", '"two lines"'),
    ],
)
def test_windows_shells_take_a_name_as_text(word, quoted):
    assert command_line(["svmdesk", word], windows=True) == f"svmdesk {quoted}"

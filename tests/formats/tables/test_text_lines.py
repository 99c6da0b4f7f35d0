"""A file of new messages is read line by line, whatever commas and spaces they hold."""

import pytest

from svmdesk.formats.tables.registry import read_table

MESSAGES = ["Call me at 5", "#win now, or never", "Total"]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("\n".join(MESSAGES), MESSAGES),
        ("\r\n\r\n".join(["Text", *MESSAGES]), MESSAGES),
        ("Hello, you\nWell, no\n", ["Hello, you", "Well, no"]),
        ("Win 1,000 now\n", ["Win 1,000 now"]),
        ("Win 1,000 now\nWell, no\n2,50 Euro\n", ["Win 1,000 now", "Well, no", "2,50 Euro"]),
        ("1,Win it\n2,500 points\n3,No\n", ["Win it", "500 points", "No"]),
        ('"Two\nlines, ""said"" I"\n"Good" food\n', ['Two\nlines, "said" I', '"Good" food']),
        ('Messages\nid,text\n1,"Hello, you"\n2,No\n', ["Hello, you", "No"]),
        ("ham\tHello, you\nspam\tWin it\nham\tNo\n", ["Hello, you", "Win it", "No"]),
    ],
)
def test_each_text_is_read_whole(content, texts, write):
    table = read_table(write("new.txt", content), verbatim=True, lone_text="text")
    assert [table.columns[-1].text(row) for row in range(len(table.lines))][-3:] == texts

"""Where a caption's lines may end."""

import pytest

from svmdesk.phrasing.lesson import with_unbreakable_formulas


@pytest.mark.parametrize(
    "joined",
    ["one more, at (2,~3). Then", "costs max(0,~1~−~y·f(x)), so", "K(x,~z)~=~1", "d~=~2, or less"],
)
def test_no_line_ends_inside_a_formula(joined):
    caption = with_unbreakable_formulas(joined.replace("~", " "))
    assert caption.replace("\N{NO-BREAK SPACE}", "~") == joined

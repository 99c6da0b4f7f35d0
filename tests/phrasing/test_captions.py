"""Where a caption's lines may end."""

import pytest

from svmdesk.phrasing.captions import with_unbreakable_sums


@pytest.mark.parametrize(
    "joined",
    ["one more, at (2,~3). Then", "costs max(0,~1~−~y·f(x)), so", "K(x,~z)~=~1", "d~=~2, or less"],
)
def test_no_line_ends_inside_a_formula(joined):
    caption = with_unbreakable_sums(joined.replace("~", " "))
    assert caption.replace("\N{NO-BREAK SPACE}", "~") == joined

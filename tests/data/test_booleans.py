import pytest

from svmdesk.data.booleans import boolean_aliases


@pytest.mark.parametrize(
    ("known", "aliases"),
    [
        (["false", "True"], {"0": "false", "1": "True"}),
        (["0", "1", "many"], {"FALSE": "0", "TRUE": "1"}),
        (["1", "TRUE", "FALSE"], {"0": "FALSE"}),  # a saved model may tell 1 from TRUE
        (["no", "yes", "2"], {}),
    ],
)
def test_only_spellings_that_training_lacked_are_aliases(known, aliases):
    assert boolean_aliases(known) == aliases

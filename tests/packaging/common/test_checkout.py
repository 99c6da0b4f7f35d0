"""What the build reads from the checkout."""

from common.checkout import version

import svmdesk


def test_the_version_is_the_packages():
    assert version() == svmdesk.__version__

"""What the build reads from the checkout."""

from common.checkout import version

import svmdesk


def test_the_version_equals_the_packages_version():
    assert version() == svmdesk.__version__

"""The tests that read photos need the extra `scan` and a handwriting font. They are all slow."""

import pytest

from abandekit.scanning.scan import can_scan


@pytest.fixture
def composing():
    """The module that composes photos. The test is skipped if the module cannot be used."""
    if not can_scan():
        pytest.skip('scanning needs the extra: pip install ".[scan]"')
    from tests.scanning import composing

    if not composing.FONT.exists():
        pytest.skip("the handwriting font is missing; install Debian's package fonts-dkg-handwriting")
    return composing

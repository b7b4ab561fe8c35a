import pytest

from cdp_proxy.browser.forms.masks import is_same_when_masked

pytestmark = pytest.mark.pure


@pytest.mark.parametrize(
    ("shown", "text", "same"),
    [
        ("+1 (555) 123-4567", "5551234567", True),
        ("1,234.50", "1234.5", True),
        ("01/02/2027", "1/2/2027", True),
        ("150", "50", False),
        ("1.05", "1.5", False),
        ("7", "007", False),
        ("1.5", "-1.5", False),
    ],
)
def test_what_a_mask_may_do(shown, text, same):
    assert is_same_when_masked(shown, text) is same

import pytest

from cdp_proxy.browser.locate.syntax import Query, parse_locator

pytestmark = pytest.mark.pure


@pytest.mark.parametrize(
    ("typed", "kind", "text"),
    [
        *((typed, "ref", "12") for typed in ("e12", "@e12", "ref=e12", "[ref=e12]", " E12\r\n", '"e12"')),
        ('e12 button "Save"', "ref", "12"),
        ("Text = Sign in\n", "text", "Sign in"),
        ('text="Say \\"hi\\""', "text", 'Say "hi"'),
        ("text='a=b'", "text", "a=b"),
        ("label=“Email”", "label", "Email"),
        ("css=e12 > a", "css", "e12 > a"),
        ('[name="q"]', "css", '[name="q"]'),
    ],
)
def test_forms_that_agents_type(typed, kind, text):
    assert parse_locator(typed) == Query(kind, text)

"""The pure verdict, on evidence made up here."""

import random

import pytest

from cdp_proxy.readiness.rules import PROBES
from cdp_proxy.readiness.verdict import judge

pytestmark = pytest.mark.pure

STATUSES = [0, 200, 202, 401, 403, 404, 405, 429, 500, 502, 503, 522]
WALL_HEADERS = {
    "cf-mitigated": "challenge",
    "x-dd-b": "1",
    "x-amzn-waf-action": "captcha",
    "x-vercel-mitigated": "challenge",
    "cf-error-type": "1020",
}
TEXTS = ["", "Welcome", "Error 1020", "error code: 522", "Verify you are human", "Ray ID: 0123456789abcdef"]


def page(text="", **found):
    return {"text": text, "title": "", "shown": [], "present": [], "scripts": [], **found}


def random_case(chance):
    found = {group: chance.sample(PROBES[group], chance.randrange(3)) for group in ("shown", "present", "scripts")}
    headers = dict(chance.sample(sorted(WALL_HEADERS.items()), chance.randrange(2)))
    return chance.choice(STATUSES), headers, page(chance.choice(TEXTS), fields=chance.randrange(2), **found)


@pytest.mark.parametrize(
    ("status", "headers", "text", "expected"),
    [
        (403, {"cf-mitigated": "challenge"}, "Bitte warten", ("challenge", "cloudflare")),
        (403, {"x-dd-b": "1"}, "", ("challenge", "datadome")),
        (405, {"x-amzn-waf-action": "captcha"}, "", ("challenge", "aws_waf")),
        (429, {"x-vercel-mitigated": "challenge"}, "", ("challenge", "vercel")),
        (403, {"cf-error-type": "1020"}, "Our own words", ("blocked", "cloudflare")),
        (530, {"cf-error-type": "1016"}, "Our own words", ("origin_error", "cloudflare")),
        (521, {"server": "cloudflare"}, "Back soon", ("origin_error", "cloudflare")),
        (502, {}, "502 Bad Gateway cloudflare", ("origin_error", "cloudflare")),
        (403, {}, "请完成安全验证", ("challenge", "unknown")),
        (502, {"server": "cloudflare"}, "502 Bad Gateway nginx", None),
        (500, {"server": "cloudflare"}, "Error 500 Something broke", None),
        (403, {"server": "cloudflare"}, "Access denied: you are not an administrator", None),
        (404, {"server": "cloudflare"}, "Error 404 Ray ID: 0123456789abcdef", None),
        (200, {"server": "cloudflare"}, "Why do I get Error 1020? Ray ID: 0123456789abcdef", None),
        (200, {"x-datadome": "protected"}, "Welcome", None),
    ],
)
def test_verdict_from_headers_and_words(status, headers, text, expected):
    verdict = judge(status, headers, page(text), 12)
    assert (verdict and (verdict.kind, verdict.vendor)) == expected


def test_each_cloudflare_code_has_its_kind():
    def kinds(codes):
        return {judge(0, {}, page(f"error code: {code}"), 12).kind for code in codes}

    assert kinds([*range(1005, 1013), 1015, 1020, 1106]) == {"blocked"}
    assert kinds([*range(520, 527), 502, 504, *range(1000, 1005), 1013, 1014, 1016, 1018, 1033]) == {"origin_error"}


def test_verdict_names_its_signals():
    assert judge(403, {"cf-mitigated": "challenge"}, page(), 12).as_json() == {
        "kind": "challenge",
        "vendor": "cloudflare",
        "score": 16,
        "signals": ["cf-mitigated header", "refusing status"],
    }


def test_status_and_little_text_are_never_enough():
    for status in STATUSES:
        for evidence in ({}, page(), page("Forbidden")):
            assert judge(status, {}, evidence, 1) is None


def test_threshold_decides_whether_and_never_which():
    chance = random.Random(1)
    walls = 0
    for _ in range(500):
        case, threshold = random_case(chance), chance.randrange(1, 30)
        suspect = judge(*case, 1)
        assert judge(*case, threshold) == (suspect if suspect and suspect.score >= threshold else None)
        walls += suspect is not None
    assert walls > 100


def test_what_a_wall_leaves_behind_does_not_make_content_a_wall():
    chance = random.Random(2)
    for _ in range(500):
        status, headers, evidence = random_case(chance)
        evidence |= {"shown": [], "text": "The article", chance.choice(["full", "rewritten"]): True}
        assert judge(status, headers, evidence, 1) is None

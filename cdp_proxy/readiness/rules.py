"""The rule table. A new signal is one new `Rule`; what the page is asked follows from the table."""

from dataclasses import dataclass
from typing import Any, Literal

from cdp_proxy.readiness.signs import Absent, Bare, Header, Present, Probe, Rule, Script, Shown, Status, Text, Title

Kind = Literal["challenge", "blocked", "origin_error"]

DEFAULT_MIN_SCORE = 12
FULL_TEXT = 4000  # characters; the wordiest wall seen has under half of that
FULL_ELEMENTS = 2500


@dataclass(frozen=True)
class Wall:
    vendor: str
    kind: Kind
    rules: list[Rule]
    support: tuple[Rule, ...] = ()
    """Signs that ordinary pages or other walls share. They count only beside one of `rules`."""


SHORT, TINY, EMPTY = Bare(FULL_TEXT), Bare(300), Bare(0)
IN_CODE = r"""^(?:[^"'`]|["']use strict["']){0,400}"""  # before any string, so not a quotation in page data

HUMAN_CHECK = (
    r"(?:verify|verifying|verifies|confirm|prove|sure) (?:that )?you(?: are|['’]re) (?:not )?(?:an? )?"
    r"(?:human|robot|bot)|are you (?:a )?(?:human|robot)|(?:checking|verifying) your browser|unusual traffic"
    r"|human verification|(?:complete|pass) the security check|site connection is secure"
    r"|人机验证|人機驗證|安全验证|安全驗證|是真人|不是机器人|ロボットではない|人間であること"
    r"|로봇이 아|사람인지"
    r"|kein (?:ro)?bot|ein mensch sind|pas un robot|êtes (?:un )?humain|no (?:eres|es) un robot"
    r"|(?:eres|es) (?:un ser )?humano|não é um robô|non sei un robot|geen robot|вы не робот|вы человек"
)

ERROR_STATUS = Status(range(400, 600))
REFUSED = Rule("refusing status", 4, Status({401, 403, 405, 429, 503}))
ASKS_FOR_HUMAN = Rule("asks for a human", 4, Text(HUMAN_CHECK))

CF_BLOCK_CODE = r"(?:100[5-9]|101[0-25]|1020|1106)\b"
CF_ORIGIN_CODE = rf"(?!{CF_BLOCK_CODE})(?:5[0-3]\d|1[0-2]\d\d)\b"
CF_ERROR = r"\berror(?: code| reference number)? ?:? ?"
CF_RAY = Text(r"\bray(?: id)?\b.{0,30}\b[0-9a-f]{16}\b")
CF_SERVER = Header("server", "^cloudflare")
CF_ERROR_PAGE = (
    Rule("error template", 6, Shown("#cf-error-details, .cf-error-code, .cf-code-label, h1 .code-label")),
    Rule("error stylesheet", 3, Present("link[href*='cdn-cgi/styles/']")),
    Rule("ray id", 3, CF_RAY),
    Rule("error status", 3, ERROR_STATUS),
    Rule("error sent by cloudflare", 3, CF_SERVER, ERROR_STATUS, TINY),
)


def _site_gate(vendor: str, widget: str) -> Wall:
    """A site's own page whose one purpose is the widget. On a form with fields it is no wall."""
    alone = Rule("nothing else to do", 4, TINY, Absent("button, input[type=submit], article"))
    rules = [Rule("widget with no form to fill in", 8, Shown(widget), Bare(1200))]
    return Wall(vendor, "challenge", rules, (ASKS_FOR_HUMAN, REFUSED, alone))


# The first wall to reach the default score wins, so the more specific of two comes first.
# fmt: off
WALLS = (
    Wall("cloudflare", "challenge", [
        Rule("cf-mitigated header", 12, Header("cf-mitigated", "challenge")),
        Rule("_cf_chl_opt script", 12, Script(IN_CODE + r"\b_cf_chl_opt\s*=")),
        Rule("orchestrate script", 12, Script(r"^\S*/cdn-cgi/challenge-platform/\S*orchestrate/")),
        Rule("challenge form", 12, Shown(
            "form[action*='__cf_chl_'], form[action*='/cdn-cgi/l/chk_'], .cf-browser-verification")),
        Rule("challenge element", 8, SHORT, Shown(
            "form#challenge-form, #challenge-running, #cf-challenge-running, #challenge-stage")),
        Rule("challenge title", 8, TINY, Title(r"^just a moment(?:\.\.\.|…)$")),
    ], (
        REFUSED, ASKS_FOR_HUMAN, Rule("ray id", 4, CF_RAY),
        Rule("challenge layout", 2, Shown(".main-wrapper > .main-content:has(noscript), #cf-wrapper")),
        Rule("challenge widget", 2, Shown(":has(> [id^='cf-chl-widget']), #turnstile-wrapper")),
    )),
    Wall("cloudflare", "blocked", [
        Rule("cf-error-type header", 12, Header("cf-error-type", "^" + CF_BLOCK_CODE)),
        Rule("bare error code", 12, Text(f"^error code: {CF_BLOCK_CODE}$")),
        Rule("block code or headline", 6, Text(f"{CF_ERROR}{CF_BLOCK_CODE}|sorry, you have been blocked")),
        Rule("block explanation", 6, Shown("[data-translate=blocked_why_headline]")),
        Rule("refusal with a ray id", 6, CF_RAY, Status({403, 429}), Text("blocked|denied|rate limit")),
    ], CF_ERROR_PAGE),
    Wall("cloudflare", "origin_error", [
        Rule("cf-error-type header", 12, Header("cf-error-type", f"^(?:52x|{CF_ORIGIN_CODE})")),
        Rule("bare error code", 12, Text(f"^error code: {CF_ORIGIN_CODE}$")),
        Rule("bare gateway error", 12, TINY, Text(r"^50[24] [a-z -]+ cloudflare(?:-nginx)?$")),
        Rule("origin code", 6, Text(CF_ERROR + f"(?!50[0-4](?!.*ray id)){CF_ORIGIN_CODE}")),
        Rule("status diagram", 6, Shown("#cf-host-status")),
        Rule("origin status", 9, Status({*range(520, 528), 530}), CF_SERVER),
    ], CF_ERROR_PAGE),
    Wall("datadome", "blocked", [
        Rule("ban script", 12, SHORT, Script(r"""^\s*var dd\s*=.*['"]t['"]\s*:\s*['"]bv['"]""")),
        Rule("ban frame", 12, Shown("iframe[src*='captcha-delivery.com/'][src*='&t=bv']")),
    ], (REFUSED,)),
    Wall("datadome", "challenge", [
        Rule("x-dd-b header", 12, Header("x-dd-b")),
        Rule("captcha script", 12, TINY, Script(r"^\S*//[\w.]*captcha-delivery\.com/")),
        Rule("captcha frame", 12, Shown("iframe[src*='captcha-delivery.com/']")),
    ], (REFUSED,)),
    Wall("perimeterx", "challenge", [
        Rule("px-captcha element", 8, Shown("#px-captcha")),
        Rule("px-captcha overlay", 12, Shown("iframe#px-captcha-modal")),
        Rule("captcha script", 8, SHORT, Script(r"captcha\.px-(?:cdn|cloud)\.net/|/captcha\.js\?a=c")),
        Rule("denial title", 8, Title("^access to this page has been denied"), Script("_pxAppId")),
    ], (REFUSED, Rule("little else", 4, Bare(2000)))),
    Wall("akamai", "challenge", [
        Rule("challenge element", 12, SHORT, Present("#sec-if-cpt-container, #sec-cpt-if")),
        Rule("bm-verify refresh", 12, TINY, Present("meta[http-equiv=refresh][content*='bm-verify=']")),
    ], (REFUSED,)),
    Wall("akamai", "blocked", [
        Rule("denial with a reference", 8, Text(
            r"access denied.*reference ?(?:id|number)?:? ?#? ?\d+\.\w+\.\d")),
        Rule("denial by the edge", 8, Header("server", "^AkamaiGHost"), Title("^access denied$")),
    ], (REFUSED, Rule("stock page", 4, Text("^access denied (?:you don.t have permission|reference)")))),
    Wall("akamai", "origin_error", [
        Rule("error with a reference", 12, TINY, Text(
            r"^(?:an error occurred while processing|service unavailable|gateway timeout)"
            r".*reference #\d+\.\w+\.")),
    ]),
    Wall("imperva", "blocked", [
        Rule("denial frame", 12, TINY, Shown(
            "iframe[src*='_Incapsula_Resource']:is([src*='edet=15&'], [src*='edet=16&'])")),
    ], (REFUSED,)),
    Wall("imperva", "challenge", [
        Rule("script on an empty page", 12, EMPTY, Script("_Incapsula_Resource"),
             Absent("body > :not(script, noscript, iframe)")),
        Rule("incident frame", 12, TINY, Shown("iframe[src*='_Incapsula_Resource']")),
        Rule("incident id", 12, TINY, Text(r"^request unsuccessful\. incapsula incident id")),
        Rule("interruption page", 12, Text("^pardon our interruption.*(?:you were|you are) a bot")),
        Rule("interstitial script", 12, SHORT, Script(r"reeseSkipExpirationCheck\s*=")),
    ], (REFUSED,)),
    Wall("aws_waf", "challenge", [
        Rule("x-amzn-waf-action header", 12, Header("x-amzn-waf-action", "challenge|captcha")),
        Rule("gokuProps script", 12, SHORT, Script(IN_CODE + r"window\.gokuProps\s*=")),
        Rule("challenge script", 8, SHORT, Script(r"^\S*\.(?:token|captcha)\.awswaf\.com/")),
    ], (
        Rule("challenge status", 4, Status({202, 405})),
        Rule("challenge element", 4, Shown("#challenge-container, #captcha-container")),
    )),
    Wall("vercel", "blocked", [Rule("x-vercel-mitigated header", 12, Header("x-vercel-mitigated", "deny"))]),
    Wall("vercel", "challenge", [
        Rule("x-vercel-mitigated header", 12, Header("x-vercel-mitigated", "challenge")),
        Rule("checkpoint title", 8, SHORT, Title("^vercel security checkpoint$")),
        Rule("checkpoint footer", 8, Shown("#footer-text"), Text("vercel")),
    ], (REFUSED, Rule("request id", 4, Text(r"\b[a-z]{3}\d::\d+-\w{20}")))),
    Wall("anubis", "blocked", [
        Rule("rejection image", 12, Present("script#anubis_version"), Text("access denied"),
             Shown("img[src*='/anubis/static/img/reject']")),
    ]),
    Wall("anubis", "challenge", [
        Rule("anubis_challenge script", 12, Present("script#anubis_challenge")),
        Rule("solver script", 12, SHORT, Script(r"^\S*/\.within\.website/x/cmd/anubis/static/js/main")),
    ], (REFUSED, ASKS_FOR_HUMAN, Rule("mascot", 2, Shown("img[src*='/anubis/static/img/']")))),
    Wall("google", "challenge", [
        Rule("unusual-traffic form", 12, Present("#infoDiv, #recaptcha"), Shown(
            "form:has(input[type=hidden][name=continue]):is(#captcha-form, :has([type=hidden][name=q]))")),
        Rule("captcha form", 8, SHORT, Shown("form#captcha-form"), Text("unusual traffic")),
        Rule("image captcha", 12, Shown("img[src^='/sorry/image']")),
    ], (REFUSED, Rule("continue field", 4, Present("input[type=hidden][name=continue]")))),
    Wall("google", "blocked", [
        Rule("automated queries", 12, Title(r"^sorry\.\.\.$"), Text("may be sending automated queries")),
    ], (REFUSED,)),
    Wall("amazon", "challenge", [
        Rule("validateCaptcha form", 12, Shown("form[action*='/errors'][action*='/validateCaptcha']")),
    ], (REFUSED,)),
    Wall("sucuri", "challenge", [Rule("cookie script", 12, TINY, Script("sucuri_cloudproxy_js"))]),
    Wall("sucuri", "blocked", [
        Rule("x-sucuri-block header", 12, Header("x-sucuri-block")),
        Rule("firewall page", 12, Title("^sucuri website firewall - access denied"), Text("block id")),
    ], (REFUSED,)),
    Wall("reddit", "blocked", [
        Rule("network policy", 12, Text("^whoa there, pardner.*(?:blocked|too many requests)")),
        Rule("network security", 12, Bare(600), Text("^you.ve been blocked by network security")),
    ], (REFUSED,)),
    Wall("ddos_guard", "challenge", [
        Rule("challenge script", 12, SHORT, Script(r"^\S*/\.well-known/ddos-guard/js-challenge/")),
        Rule("challenge title", 8, SHORT, Title("^ddos-guard$")),
    ], (REFUSED, ASKS_FOR_HUMAN)),
    Wall("kasada", "challenge", [
        Rule("script on an empty page", 12, EMPTY, Script(IN_CODE + r"window\.KPSDK\s*="),
             Absent("body > :not(script, noscript, iframe)")),
    ], (REFUSED,)),
    Wall("fastly", "challenge", [
        Rule("client challenge", 12, Title("challenge$"), Bare(600),
             Present("link[href^='/_fs-ch-'], script[src^='/_fs-ch-']")),
    ]),
    Wall("siteground", "challenge", [
        Rule("captcha refresh", 12, TINY, Present("meta[content*='/.well-known/sgcaptcha/']")),
    ]),
    Wall("f5", "blocked", [
        Rule("rejection with a support id", 12, TINY, Text("^the requested url was rejected.*support id")),
    ], (REFUSED,)),
    _site_gate("site_turnstile", ".cf-turnstile, :has(> [name=cf-turnstile-response])"),
    _site_gate("site_hcaptcha", "div.h-captcha:not([data-size=invisible])"),
    _site_gate("site_recaptcha", "div.g-recaptcha:not([data-size=invisible])"),
    Wall("unknown", "challenge", [Rule("short page asks for a human", 8, Bare(600), Text(HUMAN_CHECK))], (
        Rule("refusing status", 4, Status({403, 429, 503})),
    )),
)
# fmt: on


def _probes() -> dict[str, Any]:
    signs = [sign for wall in WALLS for rule in (*wall.rules, *wall.support) for sign in rule.signs]
    asked = {
        kind.group: sorted({sign.query for sign in signs if isinstance(sign, kind)}) for kind in Probe.__subclasses__()
    }
    return {**asked, "textLimit": FULL_TEXT, "elementLimit": FULL_ELEMENTS}


PROBES = _probes()
"""The argument of `gatherEvidence` in evidence.js."""

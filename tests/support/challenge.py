"""A site that challenges until it is satisfied."""

import itertools

ARTICLE = "<title>Article</title><h1>The real article</h1><p>Behind the wall."
_PASS = "document.cookie = 'passed=1'; location.reload()"
_hosts = itertools.count()


def challenged_page(site, clears_after_ms=None):
    """Each is on a host of its own. The button fills the window, as a place for the person to click."""
    timer = f"setTimeout(() => {{ {_PASS} }}, {clears_after_ms})" if clears_after_ms else ""
    wall = f"""<title>Just a moment...</title><script>window._cf_chl_opt = {{}}; {timer}</script>
        <button style="position:fixed;inset:0;width:100%" onclick="{_PASS}">Verify you are human</button>"""

    def respond(visit):
        if "passed=1" in visit.headers.get("cookie", ""):
            return 200, {}, ARTICLE
        return 403, {"cf-mitigated": "challenge", "Server": "cloudflare"}, wall

    return site.route(respond, host=f"walled{next(_hosts)}.test")


def blocked_page(site):
    return site.page("error code: 1020", 403, {"Content-Type": "text/plain", "Server": "cloudflare", "cf-ray": "1"})

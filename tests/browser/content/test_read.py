"""/read on small pages made for one point each, and on pages from real generators."""

import io
import json
import re

import pytest
from PIL import Image

from tests.support.apps import serve_django_admin, serve_python_docs, serve_web_apps
from tests.support.waiting import eventually

PROSE = "<p>" + "Otters hold hands while they sleep. " * 12 + "</p>"
LINKS = '<a href="/1">NO one</a> <a href="/2">NO two</a> <a href="/3">NO three</a>'


def body(tab, **query):
    return tab.ok("/read", **{"limit": 0, **query}).partition("\n\n")[2].removesuffix("\n")


def words(text):
    return re.findall(r"[^\W_]+", text)


def assert_nothing_lost(tab, selector):
    """All that Chromium renders of the element is in the Markdown, in order."""
    rendered = words(tab.eval(f"document.querySelector({json.dumps(selector)}).innerText"))
    markdown, at = body(tab, links=0).replace("*", ""), 0
    assert rendered
    for word in rendered:
        found = markdown.find(word, at)
        assert found >= 0, f"{word!r} is missing after {markdown[at - 80 : at]!r}"
        at = found + len(word)


WRITTEN = {
    "headings": ('<h1>A <em>b</em><a href="#a">¶</a></h1><h3><a href="#c">C</a></h3>', "# A b\n\n### C"),
    "emphasis": ("<p>a<b> b <i>c</i></b> <s>d</s> <code>e`f</code>", "a **b *c*** ~~d~~ `` e`f ``"),
    "lists": ("<ol start=9><li>a<ul><li>b<li>c</ul><li><p>d<p>e</ol>", "9. a\n   - b\n   - c\n10. d\n\n    e"),
    "definitions": ("<dl><dt>a<dd>b<dt>c<dd><p>d<p>e</dl>", "**a**\n: b\n\n**c**\n: d\n\ne"),
    "signature": ("<dl><dt>f(<em>*a</em>, *, <em>b</em>)</dl>", "**f(\\*a, \\*, b)**"),
    "code in a link": ('<a href="http://b.test/"><code>a[</code></a>', "[`a[`](http://b.test/)"),
    "quotes": ("<blockquote><p>a<blockquote>b</blockquote></blockquote>", "> a\n>\n> > b"),
    "code": (
        '<pre><button>Copy</button><code class="language-py">if a:\n\n\t<b>b</b>  # ```\n</code></pre>',
        "````py\nif a:\n\n\tb  # ```\n````",
    ),
    "hidden in code": (
        "<style>.h{position:absolute;left:-999px}</style><pre><span>a</span><span class=h>NO</span> b</pre>",
        "```\na b\n```",
    ),
    "code in lines": ("<pre><div><span class=lineno>1</span>a</div><div>  b</div></pre>", "```\na\n  b\n```"),
    "table": (
        "<table><caption>T</caption><tr><th>a<th>b<th>c<tr><td rowspan=2>x|y<td colspan=2>1<br>2<tr><td>3<td>4",
        "T\n\n| a | b | c |\n| --- | --- | --- |\n| x\\|y | 1<br>2 |  |\n| x\\|y | 3 | 4 |",
    ),
    "table with no header": ("<table><tr><td>a<td>b<tr><td>c<td>d", "|  |  |\n| --- | --- |\n| a | b |\n| c | d |"),
    "table by roles": (
        "<div role=grid><div role=row><div role=columnheader>a</div></div><div role=row><div role=gridcell>1",
        "| a |\n| --- |\n| 1 |",
    ),
    "layout table": ("<table><tr><td><h2>a</h2><p>b<td>c<tr><td>d<td>e</table>", "## a\n\nb\n\nc\n\nd e"),
    "links": (
        '<base href="http://b.test/d/"><p>Hi!<a href="x (1">a]</a> <a href="javascript:f()">b</a>',
        "Hi\\![a\\]](http://b.test/d/x%20%281) b",
    ),
    "card": ('<a href="http://b.test/"><p>new</p><h2>a</h2><p>b</p></a>', "new\n\n## [a](http://b.test/)\n\nb"),
    "images": (
        '<img alt=a src="data:image/gif;base64,R0" data-src="http://b.test/a.png"> '
        '<img alt=b src="data:image/gif;base64,R0"><img src="/pixel" width=1 height=1>',
        "![a](http://b.test/a.png) b",
    ),
    "text like Markdown": (
        "<p># a<p>1. b<p>- c<p>*d* [e](f) &lt;g> `h` __i__",
        "\\# a\n\n1\\. b\n\n\\- c\n\n\\*d\\* [e\\](f) \\<g> \\`h\\` \\_\\_i\\_\\_",
    ),
    "text that needs no escape": ("<p>#1 a_b_c 2 * 3 [4] a &lt; b C:\\d *args R&amp;D", None),
    "Chinese": ("<p>汉字\n  文本<span>相连</span>\n<b>注意：</b>正文 and\nmore", "汉字文本相连**注意**：正文 and more"),
    "lines": ('<p>a<br>b<p style="white-space:pre-wrap">c\n# d', "a  \nb\n\nc  \n\\# d"),
    "spaced by style": (
        '<div style="display:flex"><div>a</div><div>b</div></div><p><span style="margin:4px">c</span>d<u>e</u>',
        "a b\n\nc de",
    ),
    "formulas": ('<p>10<sup>6</sup> <math alttext="x^2"><mi>x</mi></math>', "10^6 $x^2$"),
    "fields": (
        "<ul><li><input type=checkbox checked>a</ul><input value=b><input type=password value=NO>"
        "<select><option>NO<option selected>c</select>",
        "- [x] a\n\nb c",
    ),
    "shadow roots": ("<div><template shadowrootmode=open><h2>a <slot></slot></h2></template>b</div>", "## a b"),
    "clobbering": ("<img name=body><img name=title><form><input name=id><input name=getAttribute>a</form>", "a"),
    "file listing": ('<pre><a href="http://b.test/a">a</a>  1K\nb</pre>', "[a](http://b.test/a) 1K  \nb"),
}


@pytest.mark.parametrize("name", WRITTEN)
def test_markdown(visit, site, name):
    html, markdown = WRITTEN[name]
    tab, _ = visit(site.page(html))
    assert body(tab) == (markdown or tab.eval("document.body.innerText"))


# Each YES must be read, and no NO.
LAYOUTS = {
    "landmarks": f"<header>NO</header><nav>{LINKS}</nav><main>YES{PROSE}<nav>{LINKS}</nav>"
    "<aside>YES</aside></main><aside>NO</aside><div>NO</div><footer>NO</footer>",
    "hidden": '<p>YES<p hidden>NO<p style="visibility:hidden">NO'
    '<p style="opacity:0">NO<p style="font-size:0">NO'
    '<p style="position:absolute;left:-9999px">NO</p><details><summary>YES</summary>NO</details>',
    "no main": f'<div>{LINKS}</div><h1>YES</h1>{PROSE}<div class="sidebar">NO</div><p>YES<div id="footer">NO',
    "title in the header": f"<header><nav>{LINKS}</nav><h1>YES</h1><p>YES</header><main>{PROSE}</main>",
    "site name as h1": f"<header><h1>NO</h1></header><main><h1>YES</h1>{PROSE}</main>",
    "articles": "<article><header>YES</header>YES<footer>YES</footer></article>" * 3,
    "feed": '<div class="post"><div class="header"><a href=/a>YES</a> <a href=/b>YES</a></div>YES'
    '<div class="footer">YES</div></div>' * 3,
    "beside main": f'<main>{PROSE}</main><article>YES</article><div id="comments"><p>YES</div>',
    "main that holds little": f"<main>YES</main><div>YES{PROSE}</div>",
    "index of links": '<main><h1>YES</h1><nav><a href="/a">YES one</a><a href="/b">YES two</a></nav></main>',
    "misleading wrapper": f'<div class="sidebar has-nav"><h2>YES</h2>{PROSE}</div><p>YES',
    "far below": '<p>YES<div style="height:9000px"></div><div style="content-visibility:auto"><p>YES</div>',
    "cookie dialog": f"<div aria-hidden=true inert><h1>YES</h1>{PROSE}</div>"
    '<div role=dialog style="position:fixed;inset:0">NO We use cookies <button>NO</button></div>',
    "about cookies": f'<div id="http-cookies"><h2>YES cookies</h2><button>YES</button></div>{PROSE}',
    "footnotes": f'<main>{PROSE}<aside class="footnote-list">{LINKS.replace("NO", "YES")}</aside></main>',
    "other dialog": f"<main>{PROSE}</main><dialog open>YES</dialog>",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_main_content(visit, site, name):
    markdown = body(visit(site.page(LAYOUTS[name]))[0])
    assert (markdown.count("YES"), markdown.count("NO")) == (LAYOUTS[name].count("YES"), 0), markdown


def test_scope_within_and_links(open_page):
    tab = open_page('<nav><a href="http://b.test/">Home</a></nav><main><h1>A</h1><ul id=l><li>b</ul></main>')
    assert body(tab) == "# A\n\n- b"
    assert body(tab, scope="page") == "[Home](http://b.test/)\n\n# A\n\n- b"
    assert body(tab, scope="page", links=0) == "Home\n\n# A\n\n- b"
    assert body(tab, within="#l") == "- b"
    tab.fails("not_found", "/read", within="#missing")


def test_title_and_address_come_first(api, site):
    url = site.page("<title>标题</title><p>Text")
    reply = api.open(url).request("/read")
    assert reply.headers.get_content_type() == "text/markdown"
    assert reply.text == f"Title: 标题\nURL: {url}\n\nText"


def test_find_and_outline(open_page):
    tab = open_page("<h1>A</h1><h2>B</h2><p>cat<pre># no</pre><h2>C</h2><p>a <b>dog</b> barks")
    assert body(tab, outline=1) == "# A\n## B\n## C"
    assert body(tab, find="Dog barks") == "# A\n\n## C\n\na **dog** barks"
    assert 'mentions "bird"' in tab.ok("/read", find="bird")
    tab.fails("bad_request", "/read", find="dog", outline=1)


def test_cut_reply_says_how_to_go_on(open_page):
    tab = open_page(PROSE * 4 + "<p>The end")
    first = tab.ok("/read", limit=1000)
    rest = tab.ok("/read", offset=re.search(r"offset=(\d+)", first)[1])
    assert "The end" not in first and rest.endswith("The end")
    assert first.count("Otters") + rest.count("Otters") == 48


def test_frames_are_read_in_place(open_page, site):
    inner = site.page("<p>deep", host="c.test")
    outer = site.page(f'<h2>far</h2><iframe src="{inner}"></iframe>', host="b.test")
    tab = open_page(
        f'<p>a</p><blockquote><iframe src="{outer}"></iframe></blockquote><iframe srcdoc="near"></iframe>'
        '<iframe srcdoc="NO" hidden></iframe><iframe srcdoc="NO" width=1 height=1></iframe><p>z'
    )
    eventually(lambda: "deep" in body(tab))
    assert re.sub(" +\n", "\n", body(tab)) == "a\n\n> ## far\n>\n> deep\n\nnear\n\nz"


def test_hung_frame_is_named_and_the_rest_is_read(open_page, site):
    hung = site.page("<p>alive<script>onmessage = () => { for (;;); }</script>", host="hung.test")
    tab = open_page(f'<p>a</p><iframe src="{hung}"></iframe><p>z')
    eventually(lambda: "alive" in body(tab))
    tab.eval("frames[0].postMessage(1, '*')")
    eventually(lambda: body(tab) == f"a\n\n[Frame not read, as it did not answer: {hung}]\n\nz")


@pytest.mark.parametrize("policy", ["default-src 'none'; require-trusted-types-for 'script'", "sandbox"])
def test_strict_policies(open_page, policy):
    assert body(open_page("<h1>A</h1><p>b", headers={"Content-Security-Policy": policy})) == "# A\n\nb"


@pytest.mark.parametrize(
    ("kind", "text"),
    [("text/plain", "# a *b*\n\n\t<c>  汉字"), ("application/json", '{"a":  [1, "<b>"],\n"c": 12345678901234567890}')],
)
def test_text_document_is_given_exactly(open_page, kind, text):
    assert body(open_page(text, headers={"Content-Type": f"{kind}; charset=utf-8"})) == text


def test_xml_is_given_as_source(open_page):
    source = '<feed><item id="1">a &amp; b</item></feed>'
    assert body(open_page(source, headers={"Content-Type": "application/xml"})) == f"```xml\n{source}\n```"


@pytest.mark.parametrize(("kind", "form"), [("image/png", "PNG"), ("application/pdf", "PDF")])
def test_document_without_text_says_what_it_is(open_page, kind, form):
    saved = io.BytesIO()
    Image.new("RGB", (40, 40)).save(saved, form)
    assert f"Note: This document is {kind}" in open_page(saved.getvalue(), headers={"Content-Type": kind}).ok("/read")


def test_error_page_and_empty_page_are_said_to_be_so(open_page):
    assert "HTTP 404" in open_page("<h1>Oops</h1>", status=404).ok("/read")
    assert "The page is empty" in open_page("<div id=app></div>").ok("/read")


@pytest.mark.parametrize(
    ("html", "pending"),
    [
        (f"<nav>{LINKS}</nav><div id=app></div><footer>c</footer>", True),
        ("<h1>Orders</h1><p>Loading orders…", True),
        ('<main><h1>Orders</h1><div class="Skeleton_row"></div></main>', True),
        (f"<main aria-busy=true>{PROSE}</main>", True),
        ('<iframe srcdoc="<p>Loading...">', True),
        ("<h1>Loading data</h1><p>Use load().", False),
        (f'{PROSE}<div class="spinner"></div>', False),
        ('<p>Done<div class="spinner" hidden></div>', False),
    ],
)
def test_unfinished_shell_is_noted(api, site, html, pending):
    tab = api.open(site.page(html), wait="complete")
    assert ("still be loading" in tab.ok("/read")) == pending


def test_wall_is_refused(open_page):
    tab = open_page("<p>Wait", status=403, headers={"cf-mitigated": "challenge"})
    tab.fails("web_cloudflare_challenge", "/read")


@pytest.mark.long
def test_python_docs(api):
    with serve_python_docs() as docs:
        tab = api.open(docs.url("/library/stdtypes.html"), wait="complete")
        markdown = body(tab)
        assert markdown.startswith("# Built-in Types\n")
        assert "| Operation | Meaning |\n| --- | --- |\n| `<` | strictly less than |" in markdown
        assert "```python3\n>>> n = -37\n>>> bin(n)\n" in markdown
        assert f"[`repr()`]({docs.url('/library/functions.html#repr')})" in markdown
        assert not re.search("¶|Previous topic|Report a Bug|Copyright", markdown)
        headings = tab.eval("document.querySelectorAll('.body :is(h1, h2, h3, h4)').length")
        assert len(body(tab, outline=1).splitlines()) == headings
        assert_nothing_lost(tab, ".body")


@pytest.mark.long
def test_django_admin_list(api):
    with serve_django_admin() as admin:
        tab = api.open(admin.url("login/"))
        tab.eval(admin.login_script)
        tab.ok("/navigate", admin.url("shop/product/"))
        markdown = body(tab)
        rows = [line for line in markdown.splitlines() if line.startswith("|") and "[Product " in line]
        assert len(rows) == tab.eval("document.querySelectorAll('#result_list tbody tr').length") > 0
        assert "# Select product to change" in markdown and "log out" not in markdown.lower()
        assert_nothing_lost(tab, "#result_list tbody")


def test_react_app(api):
    with serve_web_apps() as apps:
        tab = api.open(apps.react, wait="complete")
        eventually(lambda: tab.eval("!!document.querySelector('form')"))
        assert_nothing_lost(tab, "form")


def test_content_named_like_furniture_is_kept(open_page):
    tab = open_page(f"""<main>{PROSE}<ul class=menu><li><a href=/a>Pizza</a> 9<li><a href=/b>Pasta</a> 8</ul>
        <div class=ad><a href=/1>Bike</a> 100</div><div class=ad>Advertisement</div></main>
        <div role=dialog>12 chocolate cookies</div>""")
    assert " ".join(words(body(tab, links=0))).endswith("sleep Pizza 9 Pasta 8 Bike 100 12 chocolate cookies")


def test_icons_are_read_by_their_labels(open_page):
    tab = open_page("""<table><tr><th>A<th>B<tr><td><svg width=9 height=9 role=img aria-label=No></svg>
        <td><span style="position:absolute;width:1px;height:1px;overflow:hidden">Yes</span></table>""")
    assert body(tab).endswith("| No | Yes |")


def test_a_lazy_frame_is_named(open_page, site):
    address = site.page("Later")
    tab = open_page(f'<p style="height:20000px">Top</p><iframe loading=lazy src="{address}"></iframe>')
    assert body(tab) == f"Top\n\n[Frame not read, as it loads when scrolled to: {address}]"


def test_a_skeleton_beside_text_is_noted(open_page):
    tab = open_page(f'<main>{PROSE}<div aria-busy=true style="height:99px"></div></main>')
    assert "may still be loading" in tab.ok("/read", timeout=1500)


@pytest.mark.parametrize(("rows", "spacer", "noted"), [(20, 9000, True), (300, 0, False)])
def test_a_virtual_list_is_noted(open_page, rows, spacer, noted):
    content = "<p>Row</p>" * rows + f'<div style="height:{spacer}px"></div>'
    tab = open_page(f'<div style="height:200px;overflow:auto">{content}</div>')
    assert ("Note: A list shows only" in tab.ok("/read")) is noted
    assert ("[scroll this list for more rows]" in tab.ok("/snapshot")) is noted

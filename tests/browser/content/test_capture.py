import io

import pytest
from PIL import Image
from pypdf import PdfReader

from cdp_proxy.dispatch import files
from cdp_proxy.errors import FileExists

TALL = """<!doctype html><body style="margin:0"><div style="height:11900px">top</div>
    <div id=end style="height:100px;width:300px;background:#0f0">END-MARKER</div>"""


def picture(data):
    return Image.open(io.BytesIO(data))


def test_formats_and_fresh_pixels(open_page):
    tab = open_page("<body style='background:#00f'>")
    image = picture(tab.ok("/screenshot"))
    assert (image.format, image.convert("RGB").getpixel((9, 9))) == ("PNG", (0, 0, 255))
    tab.eval("document.body.style.background = '#f00'")
    assert picture(tab.ok("/screenshot")).convert("RGB").getpixel((9, 9)) == (255, 0, 0)
    assert picture(tab.ok("/screenshot", format="jpeg", quality=10)).format == "JPEG"


def test_tall_page_reaches_its_end(open_page):
    tab = open_page(TALL)
    image = picture(tab.ok("/screenshot", full=1)).convert("RGB")
    assert image.height == 12000 and image.getpixel((250, 11990)) == (0, 255, 0)
    assert "END-MARKER" in PdfReader(io.BytesIO(tab.ok("/pdf"))).pages[-1].extract_text()
    tab.eval("end.style.height = '900000px'")
    assert "limit" in tab.fails("bad_request", "/screenshot", full=1)["error"]


@pytest.mark.parametrize("framed", [False, True])
def test_one_element(open_page, site, framed):
    frame = f"<p style='height:2000px'></p><iframe width=500 height=300 src={site.page(TALL, host='b.test')}></iframe>"
    image = picture(open_page(frame if framed else TALL).ok("/screenshot", within="#end")).convert("RGB")
    assert image.size == (300, 100)
    assert image.getpixel((297, 2)) == image.getpixel((2, 97)) == (0, 255, 0)


def test_saving(open_page, tmp_path):
    tab, shot = open_page("<p>x"), tmp_path / "图 1.jpg"
    for _ in range(2):
        assert tab.ok("/screenshot", file=shot) == {"saved": str(shot)}
    assert picture(shot.read_bytes()).format == "JPEG"
    tab.ok("/pdf", file=tmp_path / "a.pdf")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.pdf", "图 1.jpg"]


def test_files_that_are_not_ours_are_left_alone(open_page, tmp_path):
    tab, notes, shot, link = (open_page("<p>x"), tmp_path / "notes.png", tmp_path / "s.png", tmp_path / "link.png")
    notes.write_text("my notes")
    tab.ok("/screenshot", file=shot)
    before = shot.read_bytes()
    link.symlink_to(shot)
    tab.fails("file_exists", "/screenshot", file=notes)
    tab.fails("file_exists", "/screenshot", file=link)
    tab.fails("file_exists", "/pdf", file=shot)
    for bad in ("shot.png", "", tmp_path, tmp_path / "missing" / "a.png", notes / "a.png", "/" + "x" * 5000):
        tab.fails("bad_request", "/screenshot", file=bad)
    assert (notes.read_text(), shot.read_bytes(), link.is_symlink()) == ("my notes", before, True)
    tab.ok("/screenshot", file=notes, overwrite=1)
    assert picture(notes.read_bytes()).format == "PNG"


def test_outside_the_temp_folder_only_our_own_file_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_in_temp_folder", lambda _: False)
    png, path, output = b"\x89PNG\r\n\x1a\n", str(tmp_path / "a.png"), files.OutputFiles()
    output.write(path, png + b"1", "image/png", overwrite=False)
    output.write(path, png + b"2", "image/png", overwrite=False)
    with pytest.raises(FileExists):
        files.OutputFiles().write(path, png + b"3", "image/png", overwrite=False)
    assert (tmp_path / "a.png").read_bytes() == png + b"2"


def test_an_element_is_cut_at_the_edge_of_its_panel(open_page):
    tab = open_page("""<div style="height:200px;overflow:auto">
        <div id=long style="height:2500px;width:300px;background:#0f0">top</div></div>""")
    image = picture(tab.ok("/screenshot", within="#long")).convert("RGB")
    assert image.size == (300, 200) and image.getpixel((150, 198)) == (0, 255, 0)

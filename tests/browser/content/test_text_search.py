"""Outlines and passages of Markdown texts made up here."""

import random

import pytest

from cdp_proxy.browser.content.text_search import blocks_of, find_lines, find_passages, outline

pytestmark = pytest.mark.pure


def random_document(chance):
    """Its text, its headings, and for each passage a word of its own and the headings that it is under."""
    blocks, headings, above, passages = [], [], [], []
    for number in range(chance.randrange(1, 25)):
        word = f"word{number}x"
        if chance.random() < 0.4:
            level = chance.randint(1, 6)
            headings.append(f"{'#' * level} Title {number}")
            above = [heading for heading in above if heading.index(" ") < level] + headings[-1:]
            blocks.append(headings[-1])
            continue
        shapes = [
            f"Some {word} here",
            f"\\# {word}",
            f"```sh\n# comment\n\n{word}\n```",
            f"````\n```\n# inner\n\n{word}\n````",
            f"- ```\n  # {word}\n\n  ```",
            f"`` `a` `` {word}",
        ]
        blocks.append(chance.choice(shapes))
        passages.append((word, [*above, blocks[-1]]))
    return blocks, headings, passages


def test_blocks_headings_and_passages_are_those_that_were_written():
    chance = random.Random(3)
    for _ in range(200):
        blocks, headings, passages = random_document(chance)
        text = "\n\n".join(blocks)
        assert [block.text for block in blocks_of(text)] == blocks
        assert outline(text) == "\n".join(headings)
        for word, expected in passages:
            assert find_passages(text, word.upper()) == "\n\n".join(expected)


def test_heading_is_given_once_for_all_its_passages():
    text = "# A\n\n## B\n\ncat 1\n\ndog\n\ncat 2\n\n## C\n\ndog\n\n## D\n\ncat 3"
    assert find_passages(text, "cat") == "# A\n\n## B\n\ncat 1\n\ncat 2\n\n## D\n\ncat 3"


def test_matching_heading_brings_its_first_block():
    assert find_passages("# Cats\n\nThey purr.\n\nMore.", "cats") == "# Cats\n\nThey purr."


def test_phrase_is_found_as_a_reader_sees_it():
    text = "Call **the** [`run()`](http://a.test/f_(x)) method, it’s \\_\\_init\\_\\_"
    assert find_passages(text, "the  run() method, it's __init__") == text
    assert find_passages(text, "walk") == ""


def test_table_gives_its_header_and_the_matching_rows():
    table = "| Name | Age |\n| --- | --- |\n| Ann | 3 |\n| Bo | 4 |"
    assert find_passages(table, "bo") == "| Name | Age |\n| --- | --- |\n| Bo | 4 |"


def test_one_huge_line_gives_the_surroundings_of_each_match():
    found = find_lines("x" * 9000 + "Needle" + "y" * 9000, "needle")
    assert found == f"…{'x' * 200}Needle{'y' * 200}…"

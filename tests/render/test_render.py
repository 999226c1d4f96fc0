import itertools
import pickle
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.positions import X0, X1, X5, X9, done, position

import threex8 as tx
from threex8 import messages, render, strategies

SVG = "{http://www.w3.org/2000/svg}"
STATE = position(
    hand=[4, 42, 44, X9],
    known=[44],
    rows=[done(1), [10, 22]],
    their_hand=[70, 71],
    their_rows=[[], tx.Row([12, 57], X5)],
    display=[30, 31, 105],
    discard=[2, 3],
    removed=[X1],
)
EVERY_OTHER = tx.Blocker(tx.Half(0, range(0, 20, 2)), tx.Half(19, range(20)))
LARGEST = tx.Rules(
    colours=20,
    cards_per_colour=12,
    blockers=[EVERY_OTHER] * 40,
    row_length=40,
    rows_to_win=8,
    row_slots=8,
    hand_size=60,
    display_size=12,
)
CROWDED = position(
    rules=LARGEST,
    players=3,
    hand=[*range(100, 160), 241, 242],
    known=range(100, 160),
    rows=[range(50, 95), done(0)],
    their_rows=[tx.Row([*range(1, 39), 239], 240)],
    display=range(243, 255),
    removed=range(255, 280),
    phase=tx.Shifting(0, 6),
)


def placed(element, x=0.0, y=0.0, scale=1.0):
    """Every element, with the origin and the scale of its coordinates."""
    if move := re.match(r"translate\((\S+) (\S+)\)", element.get("transform", "")):
        x, y = x + scale * float(move[1]), y + scale * float(move[2])
    if shrink := re.match(r"scale\((\S+)\)", element.get("transform", "")):
        scale *= float(shrink[1])
    yield element, x, y, scale
    for child in element:
        yield from placed(child, x, y, scale)


def words_of(picture):
    return [element.text for element in ElementTree.fromstring(picture).iter(f"{SVG}text")]


def assert_tidy(picture):
    """All lies inside the picture, and no card covers another."""
    root, cards = ElementTree.fromstring(picture), []
    for element, x, y, scale in placed(root):
        if element.tag in (f"{SVG}rect", f"{SVG}text"):
            left, top = x + scale * float(element.get("x")), y + scale * float(element.get("y"))
            right = left + scale * float(element.get("width", 0))
            bottom = top + scale * float(element.get("height", 0))
            assert 0 <= left <= right <= float(root.get("width"))
            assert 0 <= top <= bottom <= float(root.get("height"))
            if element.tag == f"{SVG}rect" and element.get("fill") == "#fbf7ee":
                cards.append((left, top, right, bottom))
    assert cards
    for a, b in itertools.combinations(cards, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_the_table_as_text():
    assert render.text(tx.view(STATE, 0), names=["Ada", "Bo"]).splitlines() == [
        "Turn 1: Ada is to move",
        "Display: 30 31 105",
        "Draw pile: 102 cards",
        "Discard pile: 2 cards",
        "Out of the game: X1",
        "",
        "Ada: 1 of 3 completed",
        "  A  completed (1)",
        "  B  10 22",
        "  C  -",
        "  D  -",
        "  Hand: 4 | 42 44 | X9 (known: 44)",
        "     X9 on 90-99 forbids 90-109; on 0-9 forbids 0-29",
        "",
        "Bo: 0 of 3 completed",
        "  A  -",
        "  B  12 57 [X5 forbids 50-69]",
        "  C  -",
        "  D  -",
        "  Hand: 2 cards",
    ]


def test_another_seat_sees_only_the_known_cards():
    view = tx.view(STATE, 1)
    assert "  Hand: 4 Karten (bekannt: 44)" in render.text(view, language="de").splitlines()
    words = set(words_of(render.svg(view, language="de")))
    assert {"44", "70", "71", "Auslage", "Nachziehstapel · 102", "Hand von Spieler 2"} <= words
    assert not {"4", "42", "X9"} & words


def test_a_blocker_shows_the_half_that_applies_on_a_row_and_both_elsewhere():
    assert words_of(render.svg_rows([tx.Row([57], X5)])) == ["A", "57", "X5", "50–69", "8"]
    assert words_of(render.svg_rows([tx.Row([60], X5)])) == ["A", "60", "X5", "60–79", "8"]
    assert words_of(render.svg_cards([X0])) == ["0–9", "0–29", "10–19", "10–39", "X0"]


@given(strategies.states(max_actions=80), st.sampled_from(messages.LANGUAGES), st.data())
def test_any_table_shows_every_visible_card(state, language, data):
    view = tx.view(state, data.draw(st.sampled_from([None, *range(len(state.players))])))
    visible = [*view.hand, *view.display, *view.removed]
    for player in view.players:
        visible += player.known
        visible += [card for row in player.rows for card in (*row.cards, row.blocker)]
    names = {messages.card_name(card, rules=view.rules) for card in visible if card is not None}
    assert names <= set(words_of(render.svg(view, language=language)))
    assert names <= set(re.findall(r"\w+", render.text(view, language=language)))


@given(strategies.states(max_actions=60))
def test_pictures_are_the_same_for_states_that_a_seat_cannot_tell_apart(state):
    view = tx.view(state, 0)
    other = tx.view(tx.sample_state(view, random.Random(0)), 0)
    assert (render.svg(other), render.text(other)) == (render.svg(view), render.text(view))


def test_a_hand_of_40_cards_fits_without_widening_the_picture():
    view = tx.view(position(hand=range(80, 120), known=range(80, 120), players=4), 0)
    picture, usual = render.svg(view), render.svg(tx.view(STATE, 0))
    assert_tidy(picture)
    widths = {ElementTree.fromstring(each).get("width") for each in (picture, usual)}
    assert len(widths) == 1
    assert max(map(len, render.text(view).splitlines())) <= 79


@pytest.mark.parametrize("language", messages.LANGUAGES)
def test_the_largest_rules_fit(language):
    view = tx.view(CROWDED, 0)
    assert_tidy(render.svg(view, language=language))
    assert max(map(len, render.text(view, language=language).splitlines())) <= 79


def test_text_tells_the_colours_where_the_tens_do_not():
    rules = tx.Rules(colours=3, cards_per_colour=6, blockers=())
    assert "Colours: 0-5 | 6-11 | 12-17" in render.text(tx.view(position(rules=rules), 0))


def test_each_colour_has_its_own_shape():
    def shape(colour):
        root = ElementTree.fromstring(render.svg_cards([12 * colour], rules=LARGEST))
        (path,) = root.iter(f"{SVG}path")
        return path.get("d"), path.get("fill") == "none"

    assert len(set(map(shape, range(20)))) == 20


@pytest.mark.parametrize("colour", range(20))
def test_the_ink_has_the_contrast_that_wcag_asks_for(colour):
    def luminance(code):
        parts = [int(code[place : place + 2], 16) / 255 for place in (1, 3, 5)]
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    darker, lighter = sorted(map(luminance, render.paint(colour)))
    assert (lighter + 0.05) / (darker + 0.05) >= 4.5


@pytest.mark.parametrize("name", ["<script>&\"'</script>", "]]><!--", "Zoë 李", "{0}&amp;"])
def test_a_name_stays_text(name):
    picture = render.svg(tx.view(STATE, 0), names=[name, "Bo"])
    assert name in words_of(picture)
    assert picture.isascii()


@given(st.text(st.characters(), max_size=80))
def test_no_name_breaks_the_picture_or_steers_a_terminal(name):
    view, names = tx.view(STATE, 0), [name + "\x00\x1b\ud800\uffff\n", "Bo"]
    tags = {each.tag for each in ElementTree.fromstring(render.svg(view, names=names)).iter()}
    assert tags == {
        SVG + tag for tag in ["svg", "title", "desc", "g", "rect", "text", "path", "circle"]
    }
    text = render.text(view, names=names)
    assert len(text.splitlines()) == len(render.text(view).splitlines())
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", text.encode().decode())


def test_a_long_name_is_cut():
    words = words_of(render.svg(tx.view(STATE, 0), names=["W" * 5000, "Bo"]))
    assert max(map(len, words)) < 80
    assert any(word.endswith("… is to move") for word in words)


def test_a_picture_refers_to_nothing_and_has_its_text_for_screen_readers():
    view = tx.view(STATE, 0)
    picture = render.svg(view)
    assert not re.search(r"href|url\(|\bid=|style|class=", picture)
    assert ElementTree.fromstring(picture).find(f"{SVG}desc").text == render.text(view)


def test_pictures_are_strings_that_notebooks_show():
    class Printer(list):
        text = list.append

    view, printer = tx.view(STATE, 0), Printer()
    picture, text = render.svg(view), render.text(view)
    text._repr_pretty_(printer, False)
    assert (picture._repr_svg_(), printer) == (picture, [text])
    assert pickle.loads(pickle.dumps(picture))._repr_svg_() == picture


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: render.svg(STATE), TypeError, r"threex8.view\(state, seat\)"),
        (lambda: render.text(STATE), TypeError, r"threex8.view\(state, seat\)"),
        (lambda: render.svg(tx.view(STATE, 0), names=["Ada"]), ValueError, "2 players but 1"),
        (lambda: render.text(tx.view(STATE, 0), language="EN"), ValueError, "language"),
        (lambda: render.svg_cards([120]), ValueError, "0 to 119"),
        (lambda: render.svg_cards("12"), TypeError, "sequence"),
        (lambda: render.svg_rows([]), ValueError, "1 to 8"),
        (lambda: render.svg_rows([[1, 2]]), TypeError, "Row"),
        (lambda: render.svg_rows([tx.Row([3], X5)]), ValueError, "does not fit row A"),
        (lambda: render.paint(20), ValueError, "0 to 19"),
    ],
)
def test_bad_input_gets_a_clear_error(call, error, words):
    with pytest.raises(error, match=words) as caught:
        call()
    assert isinstance(caught.value, tx.Threex8Error)


@given(strategies.states(max_actions=200), st.integers(360, 1200), st.sampled_from(["en", "de"]))
def test_a_picture_keeps_to_a_width_and_loses_no_card(state, width, language):
    view, names = tx.view(state, 0), ["W" * 60, "", "Bo", ""][: len(state.players)]
    fitted, free = (
        render.svg(view, language=language, names=names, width=w) for w in (width, None)
    )
    rows = render.svg_rows([tx.Row(range(51, 58), X5), done(1)], language=language, width=width)
    cards = render.svg_cards(state.rules.cards[-30:], rules=state.rules, width=width)
    for picture in (fitted, rows, cards):
        assert_tidy(picture)
        assert float(ElementTree.fromstring(picture).get("width")) <= width
    assert fitted.count('fill="#fbf7ee"/>') == free.count('fill="#fbf7ee"/>') > 0


def test_a_width_with_room_to_spare_changes_nothing_and_a_tiny_one_is_refused():
    assert render.svg(tx.view(STATE, 0), width=2000) == render.svg(tx.view(STATE, 0))
    with pytest.raises(tx.InvalidValueError, match="width must be from 360"):
        render.svg_cards([1], width=359)


def test_the_rules_page_lists_the_standard_blockers():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    table = [re.findall(r"[\w–]+", line) for line in page.splitlines() if line.startswith("| X")]
    words = "{} on {} forbids {}; on {} forbids {}"
    assert [words.format(*row).replace("–", "-") for row in table] == [
        messages.blocker_text(card) for card in range(110, 120)
    ]

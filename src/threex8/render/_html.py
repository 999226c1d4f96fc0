"""A game as one HTML page, to be stepped through."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib import resources
from typing import SupportsIndex

import threex8 as tx
from threex8 import messages
from threex8._game.history import stages
from threex8._game.secrecy import seen_by, snapshot
from threex8.messages._localiser import Localiser, sanitised
from threex8.render import _palette
from threex8.render._svg import svg
from threex8.render._text import Html, localiser_for

_BUTTONS = {  # each with its sign and its key
    "first": ("|‹", "Home"),
    "turn_back": ("‹‹", "↑"),
    "back": ("‹", "←"),
    "on": ("›", "→"),
    "turn_on": ("››", "↓"),
    "last": ("›|", "End"),
}
_WIDTHS = {"wide": None, "narrow": 360}
_COLOURS = ("DARK", "FELT", "PANEL", "LINE", "PAPER", "MUTED", "GOLD")


def html(
    game: tx.Game | tx.Transcript,
    *,
    language: str = "en",
    seat: SupportsIndex | None = None,
    notes: bool = False,
) -> Html:
    """A page that steps through a game, action by action or turn by turn.

    It loads nothing, and shows no card that its seat did not see. Names and comments stay text. A
    game with no ``seat`` keeps its comments, so pass ``game.transcript(None)`` for a public page.

    >>> import threex8 as tx
    >>> from threex8 import render
    >>> game = tx.Game(tx.new_game(2, seed=7), [tx.GrowHand(), tx.Draw()], names=["Ada", "Bo"])
    >>> render.html(game, seat=0)[:15]
    '<!doctype html>'

    :param game: a game or a transcript.
    :param language: one of :data:`~threex8.messages.LANGUAGES`.
    :param seat: the seat from whose side to show a game; by default a spectator's.
    :param notes: whether one seat's side of a game keeps the comments, which may tell a secret.
    :returns: the page.
    :raises InvalidValueError: if the language is unknown, there is no such seat, or it is not the
        transcript's.
    """
    return _page_of(seen_by(game, seat, notes=notes), language)


def _page_of(seen: tx.Transcript, language: str) -> Html:
    end = snapshot(seen)
    locale = localiser_for(end, language)
    comments = {place: _comment(text) for place, text in seen.comments.items()}
    steps = stages(seen)
    pieces: dict[str, int] = {}
    pictures = {}
    for layout, width in _WIDTHS.items():
        drawn = (svg(step, language=language, width=width) for step in steps)
        pictures[layout] = [_piece_numbers(picture, pieces) for picture in drawn]
    captions = [locale.say("page_start")]
    captions += [_caption(locale, step) for step in steps[1 : seen.action_count + 1]]
    if end.ending is not None:
        captions.append(locale.ending(end.ending))
    data = {"pieces": [*pieces], "pictures": pictures, "captions": captions, "comments": comments}
    title = " – ".join(map(locale.player, range(len(end.view.players))))
    last_step = len(steps) - 1
    story = "\n".join(_story(locale, seen, comments, last_step))
    return _page(locale, f"3x8: {title}", story, data, last_step)


def _piece_numbers(picture: str, pieces: dict[str, int]) -> list[int]:
    """Cut a picture into pieces, add the new ones to ``pieces``, and return the numbers of all.

    Most pieces occur in many pictures, and the page stores each only once.
    """
    # Cut before each group and each line break, and after a tag that ends with a transform.
    parts = re.split(r"(?=<g |\n)|(?<=\)\">)", picture)
    return [pieces.setdefault(part, len(pieces)) for part in parts if part]


def _caption(locale: Localiser, step: tx.Transcript) -> str:
    """What happened in the last action. Skipping a shift moves no card, so it is just named."""
    if summary := _summary(locale, step.events):
        return summary
    action = step.actions_since(-1)[0]
    return messages.describe(action, language=locale.language, rules=locale.rules)


def _summary(locale: Localiser, events: Sequence[tx.Event]) -> str:
    return messages.summarise(
        events, language=locale.language, rules=locale.rules, names=locale.names
    )


def _comment(text: str) -> str:
    return "\n".join(map(sanitised, text.splitlines()))


def _story(
    locale: Localiser, seen: tx.Transcript, comments: dict[int, str], last_step: int
) -> Iterator[str]:
    """A list item for the start and for each turn. A click on it shows the turn's last step."""

    def item(step: int, label: object, words: str, places: range) -> str:
        notes = "".join(
            f'<i id="note-{place}">{escape(comments[place])}</i>'
            for place in places
            if comments.get(place)
        )
        text = f"<b>{label}</b><span>{escape(words)}{notes}</span>"
        return f'<li><button data-step="{step}">{text}</button></li>'

    yield item(0, "", locale.say("page_start"), range(1))
    for turn in seen.turns:
        step = turn.offset + len(turn.actions)
        words = _summary(locale, turn.events) or locale.player(turn.player)
        yield item(step, turn.number + 1, words, range(turn.offset + 1, step + 1))
    if seen.outcome and last_step > seen.action_count:
        yield item(last_step, "", locale.ending(seen.outcome), range(0))


def _page(locale: Localiser, title: str, story: str, data: object, last_step: int) -> Html:
    files = resources.files(__package__)
    colours = "".join(f"--{name.lower()}:{getattr(_palette, name)};" for name in _COLOURS)
    style = f":root{{{colours}}}\n{files.joinpath('_page.css').read_text('ascii')}"
    script = files.joinpath("_page.js").read_text("ascii")
    policy = f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'"
    labels = {name: escape(locale.say(f"page_{name}")) for name in (*_BUTTONS, "step", "turns")}
    buttons = "\n".join(
        f'<button id="{name}" title="{labels[name]}" aria-label="{labels[name]}">'
        f"{sign}<kbd>{key}</kbd></button>"
        for name, (sign, key) in _BUTTONS.items()
    )
    # Each `<` is escaped, so that no name or comment can close the script element.
    stored = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    page = f"""<!doctype html>
<html lang="{locale.language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(title)}</title>
<style>{style}</style>
<main id="table"><noscript>{escape(locale.say("page_needs_script"))}</noscript></main>
<nav>
<p aria-live="polite"><span id="caption"></span><i id="comment"></i></p>
{buttons}
<input id="step" type="range" max="{last_step}" value="0" aria-label="{labels["step"]}">
<output id="count"></output>
</nav>
<ol id="turns" aria-label="{labels["turns"]}">
{story}
</ol>
<script id="data" type="application/json">{stored}</script>
<script>{script}</script>
</html>
"""
    return Html(page.encode("ascii", "xmlcharrefreplace").decode("ascii"))


def _hash(text: str) -> str:
    """The hash by which a content security policy allows an inline script or style sheet."""
    digest = hashlib.sha256(text.encode()).digest()
    return f"sha256-{base64.b64encode(digest).decode()}"

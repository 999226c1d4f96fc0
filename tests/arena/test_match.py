"""Matches, played in this process."""

import json
import re
import time
from collections import Counter
from pathlib import Path

import attrs
import pytest
from support import contestants
from support.contestants import SHORT, cheats, plain, sometimes_raises, staller

import threex8 as tx
from threex8 import arena, codec, records
from threex8.arena._schedule import seatings
from threex8.bots import HeuristicBot, RandomBot

SAMPLE = Path(__file__).parent.parent / "samples" / "arena-v1.json"


def run(bots, **options):
    return arena.run(bots, **{"games": 12, "rules": SHORT, "workers": 1, **options})


def saved(folder):
    return [records.load(path) for path in sorted(folder.iterdir())]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_each_deal_is_played_from_every_seat_and_the_figures_are_the_records(players, tmp_path):
    bots = dict(zip("abcd", ["heuristic", *[plain] * (players - 1)], strict=False))
    result = run(bots, games=4 * players - 1, save=tmp_path / "new" / "folder")
    games = saved(tmp_path / "new" / "folder")
    assert result.games == len(games) == 4 * players
    seated = Counter((game.start, *place) for game in games for place in enumerate(game.names))
    assert (len(seated), set(seated.values())) == (4 * players * players, {1})

    winners = Counter(game.names[game.state.winner] for game in games)
    moves = Counter(game.names[state.current] for game in games for state in game.states[:-1])
    for bot in result.standings:
        assert (bot.wins, bot.decisions) == (winners[bot.name], moves[bot.name])
        assert bot.win_rate.low <= bot.win_rate.value == bot.wins / len(games) <= bot.win_rate.high
        assert bot.seconds_per_decision > 0
    for seat, rate in enumerate(result.seats):
        assert rate.value == sum(game.state.winner == seat for game in games) / len(games)
    assert result.turns.value == sum(game.state.turn + 1 for game in games) / len(games)
    assert result.complete


def test_no_bot_always_follows_the_same_one():
    follows = Counter((s[0], s[1]) for deal in range(6) for s in seatings(4, deal))
    assert (len(follows), set(follows.values())) == (12, {2})


def test_the_seed_decides_the_deals_and_two_seeds_share_none(tmp_path):
    assert run([plain, "heuristic"], seed=1, save=tmp_path / "1") == run(
        [plain, "heuristic"], seed=1
    )
    run([plain, plain], seed=2, save=tmp_path / "2")
    assert len({game.start.seed for name in "12" for game in saved(tmp_path / name)}) == 12


def test_a_saved_game_is_played_again_from_its_seed(tmp_path):
    run(["heuristic", "random"], save=tmp_path)
    for game in saved(tmp_path):
        assert arena.play_game(game.names, seed=game.start.seed, rules=SHORT) == game


def test_stalled_games_are_unfinished_and_nobodys_win():
    result = run([staller, staller], games=4, max_turns=6)
    assert (result.unfinished, result.failed, result.turns) == (4, 0, None)
    assert [bot.wins for bot in result.standings] == [0, 0]
    assert "4 unfinished at turn 6" in str(result)
    assert arena.play_game([staller, staller], max_turns=6).state.turn == 6


def test_a_failure_comes_with_the_seed_and_record_that_reproduce_it():
    bots = {"shaky": sometimes_raises, "sound": plain}
    result = run(bots, games=20)
    shaky, sound = result.standings
    assert 0 < result.failed == shaky.failures < 20
    assert (sound.failures, shaky.wins + sound.wins) == (0, 20 - result.failed)
    for failure in result.failures:
        assert (failure.bot, failure.fault) == ("shaky", "raised KeyError: 'no plan'")
        assert "in sometimes_raises" in failure.traceback
        with pytest.raises(arena.BotError, match=r"shaky, as player \d, raised KeyError") as caught:
            arena.play_game({n: bots[n] for n in failure.names}, seed=failure.seed, rules=SHORT)
        assert isinstance(caught.value.__cause__, KeyError)
        assert caught.value.game.state == records.loads(failure.record).state
        assert caught.value.game.state.current == failure.seat
    assert str(result.failures[0].seed) in str(result)


@pytest.mark.parametrize(
    ("bot", "fault"),
    [
        (cheats, "chose the illegal Pass(): "),
        (contestants.forgets, "returned NoneType, not an action"),
        (contestants.exits, "raised SystemExit: 3"),
    ],
)
def test_each_kind_of_failure_ends_only_its_game(bot, fault):
    result = run([plain, bot], games=30)
    assert (result.failed, result.standings[1].failures) == (30, 30)
    assert [failure.game for failure in result.failures] == list(range(1, 11))
    assert result.failures[0].fault.startswith(fault)
    assert str(result).endswith("and 25 more.")


def test_ctrl_c_keeps_the_whole_deals():
    calls = []

    def interrupted(view, rng):
        if len(calls) > 3:
            raise KeyboardInterrupt
        return plain(view, rng)

    result = run({"a": interrupted, "b": plain}, progress=lambda *counts: calls.append(counts))
    assert calls == [(0, 12), (2, 12), (4, 12), (6, 12)]
    assert result == attrs.evolve(run({"a": plain, "b": plain}, games=6), complete=False)
    assert "stopped early" in str(result)
    assert "before any deal" in str(run([interrupted, plain]))


def test_a_record_that_cannot_be_saved_loses_no_result(tmp_path):
    def in_the_way(played, _):
        if played == 4:
            (tmp_path / "game-00005.3x8").mkdir()

    with pytest.raises(arena.StoppedError, match=r"after 6 games: .*game-00005") as caught:
        run([plain, plain], save=tmp_path, progress=in_the_way)
    assert (caught.value.result.games, caught.value.result.complete) == (6, False)


def test_the_records_of_another_match_are_not_overwritten(tmp_path):
    run([plain, plain], games=2, save=tmp_path)
    before = saved(tmp_path)
    with pytest.raises(tx.InvalidValueError, match="another match"):
        run(["heuristic", plain], save=tmp_path)
    assert saved(tmp_path) == before


@pytest.mark.parametrize(
    "bot",
    [contestants.Tiring(), contestants.Tiring, "support.contestants:Tiring", contestants.Locked()],
)
def test_a_bot_with_a_memory_starts_each_game_anew(bot):
    assert run([bot, bot]).failed == 0


@pytest.mark.parametrize("form", [lambda kind: kind, lambda kind: kind(), lambda kind: kind().play])
def test_a_stateless_bot_is_not_copied_for_each_game(form):
    def made(kind, games):
        bot, contestants.Heavy.made = form(kind), 0
        assert run({"a": bot, "b": plain}, games=games) == run(
            {"a": plain, "b": plain}, games=games
        )
        return contestants.Heavy.made

    assert made(contestants.Heavy, 6) >= made(contestants.Heavy, 2) + 4
    assert made(contestants.HeavyAndStateless, 6) == made(contestants.HeavyAndStateless, 2)


def test_the_table_says_when_copying_takes_longer_than_playing():
    class Slow(contestants.Heavy):
        def __deepcopy__(self, memo):
            end = time.process_time() + 0.05
            while time.process_time() < end:
                pass
            return self

    result = run([Slow(), plain], games=2)
    assert result.standings[0].seconds_per_copy >= 0.05
    idle = [attrs.evolve(bot, seconds_per_decision=0) for bot in result.standings]
    assert re.search(
        "Copying Slow took .* stateless = True", str(attrs.evolve(result, standings=idle))
    )
    Slow.stateless = True
    assert run([Slow(), plain], games=2).standings[0].seconds_per_copy == 0


def test_no_control_character_of_a_name_or_an_error_reaches_the_terminal():
    name = "a\x1b[2J\nb\r\x9b\u202e\udc80"

    def shouts(view, rng):
        raise ValueError(name)

    result = run({name: shouts, "b": plain}, games=2)
    with pytest.raises(arena.BotError) as caught:
        arena.play_game({name: shouts, "b": plain})
    plainly = run({"a": shouts, "b": plain}, games=2)
    assert len(str(result).split("\n")) == len(str(plainly).split("\n"))
    assert (str(result).replace("\n", "") + str(caught.value)).isprintable()
    assert result.failures[0].record.replace("\n", "").isprintable()
    assert result.standings[0].name == json.loads(result.to_json())["standings"][0]["name"] == name


def test_an_error_that_cannot_be_printed_ends_only_its_game():
    class MuteError(Exception):
        def __str__(self):
            return None

    def mute(view, rng):
        raise MuteError

    assert run([mute, plain], games=2).failures[0].fault == "raised MuteError"


def test_a_game_from_a_state():
    bots = [contestants.first, contestants.first]
    whole = arena.play_game(bots, seed=3, rules=SHORT)
    rest = arena.play_game(bots, start=whole.states[5])
    assert (rest.start, rest.actions) == (whole.states[5], whole.actions[5:])
    assert arena.play_game(bots, start=whole.state).actions == ()
    dealt = arena.play_game([plain, plain], seed=3, rules=SHORT)
    assert arena.play_game([plain, plain], start=dealt.start) == dealt
    assert arena.play_game([plain, plain], start=dealt.start, seed=4).actions != dealt.actions
    stalled = arena.play_game([staller, staller], max_turns=6).state
    assert arena.play_game([staller, staller], start=stalled, max_turns=4).state.turn == 10


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"start": tx.new_game(3)}, "3 players, but there are 2 bots"),
        ({"start": tx.new_game(2), "rules": SHORT}, "other rules"),
        ({"start": tx.view(tx.new_game(2), 0)}, "start must be State"),
        ({"start": attrs.evolve(tx.new_game(2), display=())}, "broken invariant"),
        ({"start": tx.new_game(2), "seed": -1}, "seed"),
    ],
)
def test_a_start_that_does_not_fit_is_refused(options, words):
    with pytest.raises(tx.Threex8Error, match=words):
        arena.play_game([plain, plain], **options)


def test_names():
    result = run([HeuristicBot(), RandomBot, staller, staller], games=1, max_turns=1)
    names = [bot.name for bot in result.standings]
    assert names == ["HeuristicBot", "RandomBot", "staller #1", "staller #2"]


@pytest.mark.parametrize(
    ("bots", "options", "error", "words"),
    [
        ([plain], {}, ValueError, "number of bots must be from 2 to 4"),
        ("random", {}, TypeError, "bots must be a sequence"),
        ([plain, 7], {}, TypeError, "a bot must be a callable"),
        ({1: plain, 2: plain}, {}, TypeError, "names of bots"),
        ([plain, "serch"], {}, ValueError, 'did you mean "search"'),
        ([plain, "no_such_module:bot"], {}, ValueError, "No module named"),
        ([plain, "support.contestants:nobody"], {}, ValueError, "no attribute 'nobody'"),
        ([plain, "support.contestants:NOT_A_BOT"], {}, TypeError, "NOT_A_BOT.* not int"),
        ([plain, "mybot.py:play"], {}, ValueError, "a module, not a file"),
        ([plain, tx.Game], {}, ValueError, r"Game\(\) fails"),
        ([plain] * 4, {"rules": tx.Rules(hand_size=40)}, ValueError, "dealing to 4"),
        ([plain] * 2, {"rules": {}}, TypeError, "rules"),
        ([plain] * 2, {"games": 0}, ValueError, "games"),
        ([plain] * 2, {"games": 2.0}, TypeError, "games"),
        ([plain] * 2, {"seed": -1}, ValueError, "seed"),
        ([plain] * 2, {"max_turns": 0}, ValueError, "max_turns"),
        ([plain] * 2, {"workers": 0}, ValueError, "workers"),
        ([plain] * 2, {"executor": 2}, TypeError, "executor"),
        ([plain] * 2, {"progress": True}, TypeError, "progress"),
        ([plain] * 2, {"save": True}, TypeError, "save"),
        ([plain] * 2, {"resume": True}, TypeError, "resume"),
        ([plain] * 2, {"time_limit": "1"}, TypeError, "time_limit"),
        ([plain] * 2, {"time_limit": -1}, ValueError, "time_limit"),
    ],
)
def test_mistakes_are_refused(bots, options, error, words):
    with pytest.raises(error, match=words) as caught:
        run(bots, **options)
    assert isinstance(caught.value, tx.Threex8Error)


def sample_result():
    bots = {"first": contestants.first, "fussy": contestants.fussy}
    return run(bots, games=8, seed=2**100, max_turns=12)


def test_json_is_written_as_it_was():
    def without_what_varies(text):
        data = json.loads(text)
        for bot in data["standings"]:
            assert bot.pop("seconds_per_decision") > 0
        for failure in data["failures"]:
            assert failure.pop("traceback").endswith("KeyError: 'no plan'\n")
        return data

    frozen = without_what_varies(SAMPLE.read_text(encoding="utf-8"))
    assert without_what_varies(sample_result().to_json()) == frozen
    assert codec.from_data(frozen["rules"]) == SHORT
    assert records.loads(frozen["failures"][0]["record"]).start.seed == int(
        frozen["failures"][0]["seed"]
    )

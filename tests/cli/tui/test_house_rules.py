"""House rules from the command line."""

import pytest
from support.terminal import app, in_a_loop

import threex8 as tx
from threex8 import codec

NINE = codec.dumps(tx.Rules(blockers=tx.STANDARD.blockers[:9]))


@pytest.mark.parametrize("options", [[], ["--seats", "person,person"]])
@in_a_loop
async def test_nine_blockers_get_a_remark_on_the_screen(options):
    game = app("--rules", NINE, *options)
    async with game.run_test(size=(100, 30), notifications=True) as pilot:
        await pilot.pause()
        await pilot.pause()
        assert "The printed game has 10 blockers" in game.export_screenshot().replace("&#160;", " ")

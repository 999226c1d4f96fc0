"""Which version of a stored format holds which settings of `Rules`."""

from collections.abc import Sequence

from threex8._core.rules import LIMITS, STANDARD, Rules, changes
from threex8._util.errors import FormatError


class Versions:
    """Which settings each version of one format can hold.

    A setting that no released version lists belongs to the next version.
    """

    def __init__(self, *released: Sequence[str]) -> None:
        """Each argument has the settings that one released version added, from version 1 on."""
        next_version = len(released) + 1
        self._since = dict.fromkeys(LIMITS, next_version)
        for version, added in enumerate(released, 1):
            for name in added:
                self._since[name] = version
        self.newest = max(len(released), *self._since.values())

    def needed_for(self, rules: Rules) -> int:
        """The oldest version that holds these rules. Writing it lets older clients read a file."""
        return max([self._since.get(name, 1) for name in changes(rules)], default=1)

    def added_after(self, version: int) -> dict[str, int]:
        """The settings that a version lacks, with the values that its games were played by."""
        return {name: getattr(STANDARD, name) for name, n in self._since.items() if n > version}

    def check(self, version: int) -> None:
        """Refuse a version that this release cannot read."""
        if version > self.newest:
            raise FormatError(
                f"version {version} is newer than this threex8 can read (version {self.newest}): "
                "upgrade threex8"
            )
        if version < 1:
            raise FormatError(f"there is no version {version}: the first is 1")


_FIRST = (
    "colours",
    "cards_per_colour",
    "row_length",
    "rows_to_win",
    "row_slots",
    "hand_size",
    "display_size",
    "block_draws",
)
# Version 2 of each format added no setting.
JSON = Versions(_FIRST, ())
RECORDS = Versions(_FIRST, ())

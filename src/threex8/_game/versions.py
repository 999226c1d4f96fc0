"""Which version of a stored format holds which settings of `Rules`."""

from threex8._core.rules import LIMITS, STANDARD, Rules, changes
from threex8._util.errors import FormatError


class Versions:
    """Made from the numbers that each released version added. Any others make the next version."""

    def __init__(self, *released: str) -> None:
        self._since = dict.fromkeys(LIMITS, len(released) + 1)
        self._since |= {name: n for n, added in enumerate(released, 1) for name in added.split()}
        self.newest = max(len(released), *self._since.values())

    def needed_for(self, rules: Rules) -> int:
        """The oldest version that holds these rules. It is written, so older clients read on."""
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
    "colours cards_per_colour row_length rows_to_win row_slots hand_size display_size block_draws"
)
JSON = Versions(_FIRST, "")
RECORDS = Versions(_FIRST, "")

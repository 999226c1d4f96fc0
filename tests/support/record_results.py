"""Everything that reading a file of games gives."""

import io

import threex8 as tx
from threex8 import records

EITHER = tx.Game | tx.Transcript


def results(content):
    """Each game of a file, or the error in its place."""
    file = io.StringIO(content) if isinstance(content, str) else io.BytesIO(content)
    games = records.load_all(file, EITHER)
    found = []
    while True:
        try:
            found.append(next(games))
        except StopIteration:
            return found
        except records.RecordError as error:
            found.append(error)


def kinds(found):
    return ["error" if isinstance(each, Exception) else each for each in found]

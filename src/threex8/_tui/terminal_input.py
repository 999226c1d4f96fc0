"""Reading a POSIX terminal whatever it sends. Textual alone fails on a byte that is not UTF-8."""

import codecs
import contextlib
import re
import sys

from textual.drivers import linux_driver

_X10_MOUSE = re.compile(rb"\x1b\[M(.)(.)(.)", re.DOTALL)
_X10_OFFSET, _X10_RELEASE = 32, 3


class _Decoder:
    """Decodes the terminal's encoding, with a replacement for each byte that does not fit it."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder(sys.stdin.encoding)("replace")
        self._pressed = 0

    def decode(self, data: bytes, final: bool = False) -> str:
        return self._decoder.decode(_X10_MOUSE.sub(self._as_sgr, data), final)

    def _as_sgr(self, report: re.Match[bytes]) -> bytes:
        """Textual reads only SGR mouse reports, but a reattached tmux may send the older kind."""
        button, column, line = ((part[0] - _X10_OFFSET) % 256 for part in report.groups())
        if button < _X10_OFFSET and button & 3 == _X10_RELEASE:  # which does not name the button
            return b"\x1b[<%d;%d;%dm" % (self._pressed, column, line)
        if button < _X10_OFFSET:  # higher numbers are motion and the wheel
            self._pressed = button
        return b"\x1b[<%d;%d;%dM" % (button, column, line)


class TolerantDriver(linux_driver.LinuxDriver):
    """Textual's driver for Linux and macOS, which goes on after any input."""

    def run_input_thread(self) -> None:
        # Textual has no setting for its decoder, and looks this name up when it starts to read.
        vars(linux_driver)["getincrementaldecoder"] = lambda _: _Decoder
        while not self.exit_event.is_set():
            # Its parser raises these for a garbled escape sequence.
            with contextlib.suppress(ValueError, OverflowError):
                super().run_input_thread()

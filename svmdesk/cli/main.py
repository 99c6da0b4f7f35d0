"""The entry point: runs the window or a command, and turns failures into exit statuses."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TextIO

from svmdesk.cli.arguments import parse
from svmdesk.cli.remedies import with_option
from svmdesk.model.errors import OUT_OF_MEMORY, InputError, NotCertified


def main(words: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        arguments = parse(sys.argv[1:] if words is None else words)
        if arguments.command is None:
            from svmdesk.view.app import run_window

            return run_window(arguments.file)
        from svmdesk.cli.commands import run_command

        with redirect_stdout(_StandardOutput(sys.stdout)):
            status = run_command(arguments)
            sys.stdout.flush()
    except InputError as error:
        return _fail(with_option(str(error), error.remedy), 2)
    except NotCertified as error:
        return _fail(str(error), 1)
    except MemoryError:
        return _fail(OUT_OF_MEMORY, 1)
    except KeyboardInterrupt:
        return _fail("Interrupted.", 1)
    except BrokenPipeError:
        # The reader has closed the pipe, as `head` does. Python flushes standard output when it
        # exits, which would fail again and print an error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        return _fail(f"Unexpected {type(error).__name__}: {error}", 1)
    return status


class _StandardOutput:
    """Raises BrokenPipeError for a closed pipe on every system. Windows itself reports EINVAL.

    The error is translated here because an EINVAL from anywhere else is a real failure.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with self._detecting_closed_pipe():
            return self._stream.write(text)

    def flush(self) -> None:
        with self._detecting_closed_pipe():
            self._stream.flush()

    @contextmanager
    def _detecting_closed_pipe(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError from error
            raise


def _fail(message: str, status: int) -> int:
    print("svmdesk:", *message.splitlines(), file=sys.stderr)
    return status

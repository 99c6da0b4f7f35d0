"""The entry point: run the window or a command, and turn failures into exit statuses."""

import io
import os
import sys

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

        status = run_command(arguments)
        sys.stdout.flush()
    except InputError as error:
        return _failed(with_option(str(error), error.remedy), 2)
    except NotCertified as error:
        return _failed(str(error), 1)
    except MemoryError:
        return _failed(OUT_OF_MEMORY, 1)
    except KeyboardInterrupt:
        return _failed("Interrupted.", 1)
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        return _failed(f"Unexpected {type(error).__name__}: {error}", 1)
    return status


def _failed(message: str, status: int) -> int:
    print("svmdesk:", *message.splitlines(), file=sys.stderr)
    return status

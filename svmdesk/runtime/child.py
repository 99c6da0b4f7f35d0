"""The protocol between svmdesk and its child processes, and the child's side of it.

Every message is one pickle. The child first sends its process id, then answers requests:

    a job      start this generator function, and reply with its first item
    NEXT       reply with the job's next item
    DROP       forget the job, which frees its memory; there is no reply

A reply is a pair of a `Reply` and a value. Any number of PROGRESS replies may come before it.
"""

import copy
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import IO, Any

from svmdesk.runtime.progress import Progress

POLL_SECONDS = 0.03  # between two reports of progress, and between two checks for cancelling

Job = Callable[[Progress], Iterator[Any]]


class Instruction(Enum):
    NEXT = auto()
    DROP = auto()


class Reply(Enum):
    PROGRESS = auto()  # the fraction done, or None
    ITEM = auto()
    END = auto()  # the job has no more items
    ERROR = auto()  # the exception that the job raised


def send(message: object, pipe: IO[bytes]) -> None:
    _CopyingPickler(pipe, pickle.HIGHEST_PROTOCOL).dump(message)
    pipe.flush()


class _CopyingPickler(pickle.Pickler):
    """Pickles a shallow copy of each of our objects.

    While a write waits for the pipe, another thread may add a cached property to the original.
    """

    def reducer_override(self, value: object) -> Any:
        if type(value).__module__.startswith("svmdesk."):
            return copy.copy(value).__reduce_ex__(pickle.HIGHEST_PROTOCOL)
        return NotImplemented


def serve() -> None:
    """Answer requests until the parent closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    # The pipe stays open until the process ends, so a traceback is written before the parent looks.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb", closefd=False)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's print must not reach the pipe
    send(os.getpid(), replies)
    progress = _throttled(lambda fraction: send((Reply.PROGRESS, fraction), replies))
    items: Iterator[Any] = iter(())
    while True:
        request = pickle.load(sys.stdin.buffer)
        if request is Instruction.DROP:
            items = iter(())
            continue
        try:
            if request is not Instruction.NEXT:
                items = request(progress)
            send((Reply.ITEM, next(items)), replies)
        except StopIteration:
            send((Reply.END, None), replies)
        except Exception as error:
            send((Reply.ERROR, error), replies)


def _throttled(report: Progress) -> Progress:
    last_sent = 0.0

    def progress(fraction: float | None) -> None:
        nonlocal last_sent
        if time.monotonic() - last_sent > POLL_SECONDS:
            last_sent = time.monotonic()
            report(fraction)

    return progress

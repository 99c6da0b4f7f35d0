"""A progress bar for the commands that take a while."""

from collections.abc import Iterator
from contextlib import contextmanager

from svmdesk.runtime.progress import Progress


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """The bar is shown only on a terminal."""
    from tqdm import tqdm

    layout = title + " {percentage:3.0f}% {bar} {elapsed}"
    with tqdm(total=1.0, bar_format=layout, leave=False, disable=None, delay=0.5) as bar:

        def progress(fraction: float | None) -> None:
            bar.update(max(0.0, min(1.0, fraction or 0) - bar.n))

        yield progress

"""A progress bar for the commands that take a while."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from svmdesk.phrasing.time_left import time_left
from svmdesk.runtime.progress import Progress


@contextmanager
def progress_bar(title: str, status: Callable[[], str] | None = None) -> Iterator[Progress]:
    """The bar is shown only on a terminal. With `status`, it also shows that and the time left."""
    from tqdm import tqdm

    layout = title + " {percentage:3.0f}% {bar} {elapsed}{postfix}"
    with tqdm(total=1.0, bar_format=layout, leave=False, disable=None, delay=0.5) as bar:

        def progress(fraction: float | None) -> None:
            if status is not None and not bar.disable:
                parts = time_left(bar.format_dict["elapsed"], fraction), status()
                bar.set_postfix_str(", ".join(filter(None, parts)), refresh=False)
            bar.update(max(0.0, min(1.0, fraction or 0) - bar.n))

        yield progress

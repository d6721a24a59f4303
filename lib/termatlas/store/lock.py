"""One run at a time in an output folder."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout
from upath import UPath

from termatlas.errors import BusyError
from termatlas.paths import is_local, names_under

RENEW_SECONDS = 3.0
EXPIRY_SECONDS = 30.0


@contextmanager
def exclusive(out: UPath) -> Iterator[Callable[[], None]]:
    """Holds OUT. Call what it yields before any step that only the holder may take."""
    if is_local(out):
        try:  # the system frees this lock when its holder dies
            lock = FileLock((out / ".lock").path, blocking=False).acquire()
        except Timeout:
            raise busy(out) from None
        with lock:
            yield lambda: None
    else:
        with lease(out) as confirm:
            yield confirm


def busy(out: UPath) -> BusyError:
    return BusyError(f"Another run is writing to {out}. Try again when it has finished.")


@contextmanager
def lease(out: UPath) -> Iterator[Callable[[], None]]:
    """A bucket has no locks, so runs take numbered leases: only one can create the next number."""
    folder = out / ".lease"
    earlier = leases(folder)
    if earlier and is_renewed(folder / str(max(earlier))):
        raise busy(out)
    number = max(earlier, default=0) + 1
    mine = folder / str(number)
    try:
        folder.fs.makedirs(folder.path, exist_ok=True)
        write(mine, time.time(), mode="create")
    except FileExistsError:
        raise busy(out) from None

    def confirm() -> None:
        if max(leases(folder)) != number:
            raise busy(out)

    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(RENEW_SECONDS):
            with suppress(OSError):  # if this lasts and the lease is lost, `confirm` tells
                write(mine, time.time())

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        confirm()
        for old in earlier:
            (folder / str(old)).unlink(missing_ok=True)
        yield confirm
    finally:
        finished.set()
        renewer.join()
        with suppress(OSError):  # it expires anyway
            write(mine, 0)


def leases(folder: UPath) -> list[int]:
    return [int(name) for name in names_under(folder) if name.isdigit()]


def write(path: UPath, renewed: float, mode: str = "overwrite") -> None:
    path.fs.pipe_file(path.path, json.dumps({"renewed": renewed}).encode(), mode=mode)


def is_renewed(path: UPath) -> bool:
    """Watches a lease until its holder renews it or it expires, so a dead run refuses nobody."""
    try:
        seen = path.read_bytes()
        age = max(0.0, time.time() - json.loads(seen or b"{}").get("renewed", time.time()))
        # Clocks may differ, so even an old lease is watched for a while, unless it was given up.
        wait = 0 if json.loads(seen or b"{}") == {"renewed": 0} else EXPIRY_SECONDS - age
        deadline = time.monotonic() + (wait and max(wait, 2 * RENEW_SECONDS))
        while time.monotonic() < deadline:
            time.sleep(RENEW_SECONDS / 3)
            if path.read_bytes() != seen:
                return True
    except FileNotFoundError:  # a newer holder has cleared it away
        return True
    return False

"""Reading in a child process, so that a parser's hang or crash costs one file.

Each worker starts one child and keeps it until a file kills it.
"""

import atexit
import os
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe

import msgspec

from termatlas.errors import RejectedError
from termatlas.paper import Paper
from termatlas.reading import read_document

# Processor time, so that a busy machine rejects the same files as an idle one.
MAX_CPU_SECONDS = 60
# For one page. Covers OCR, whose processes are not counted above.
MAX_WAIT_SECONDS = 180
MAX_MEMORY_BYTES = 1 << 30

ALIVE = b""
Reply = tuple[Paper | None, str, str]  # a paper, or else the reason and the detail
Read = Callable[[bytes, str, Callable[[], None]], Paper]


class IsolatedReader:
    """Calls `function`, given as "module:name", in a child process."""

    def __init__(
        self,
        function: str = f"{read_document.__module__}:{read_document.__name__}",
        cpu_seconds: float = MAX_CPU_SECONDS,
        wait_seconds: float = MAX_WAIT_SECONDS,
    ) -> None:
        self.function = function
        self.cpu_seconds = cpu_seconds
        self.wait_seconds = wait_seconds
        self.lock = threading.Lock()
        self.child: subprocess.Popen[bytes] | None = None

    def read(self, data: bytes, name: str) -> Paper:
        with self.lock:
            # In a forked copy of this process, poll() reports the inherited child as ended.
            if self.child is None or self.child.poll() is not None:
                self.start()
            paper, reason, detail = self.ask(data, name)
        if paper is None:
            raise RejectedError(reason, detail)
        return paper

    def start(self) -> None:
        self.connection, theirs = Pipe()
        arguments = [str(theirs.fileno()), self.function, str(self.cpu_seconds)]
        with theirs:
            self.child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Spark adds --py-files to sys.path only.
                env=os.environ
                | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
            )
        try:
            self.connection.recv_bytes()
        except EOFError:  # no fault of the file, so it must not end as a rejection
            raise RuntimeError(f"The reading process ended with code {self.stop()}.") from None

    def ask(self, data: bytes, name: str) -> Reply:
        try:
            self.connection.send_bytes(os.fsencode(name))
            self.connection.send_bytes(data)
            while self.connection.poll(self.wait_seconds):
                if (message := self.connection.recv_bytes()) != ALIVE:
                    return msgspec.msgpack.decode(message, type=Reply)
        except (EOFError, OSError):
            if (code := self.stop()) == -signal.SIGPROF:
                return None, "timeout", f"reading took over {self.cpu_seconds} s of processor time"
            cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            return None, "crashed", f"the parser crashed on this file ({cause})"
        except BaseException:  # after Ctrl-C, the late reply would be taken for the next file's
            self.stop()
            raise
        self.stop()
        return None, "timeout", f"reading stood still for {self.wait_seconds} s"

    def stop(self) -> int:
        """Ends the child and what it started, and gives its exit code."""
        child, self.child = self.child, None
        if child is None:
            return 0
        if child.poll() is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
        self.connection.close()
        child.communicate()
        return child.returncode


READER = IsolatedReader()
atexit.register(READER.stop)


def read_isolated(data: bytes, name: str) -> Paper:
    """`read_document`, with limits of time and memory."""
    return READER.read(data, name)


def serve(connection: Connection, read: Read, cpu_seconds: float) -> None:
    threading.Thread(target=die_with_parent, daemon=True).start()
    with suppress(ValueError, OSError):  # macOS has no such limit, and a stricter one stays
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(EOFError, ConnectionError):
        connection.send_bytes(ALIVE)
        while True:
            name, data = os.fsdecode(connection.recv_bytes()), connection.recv_bytes()
            # With no handler, the signal ends the process even inside native code.
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
            connection.send_bytes(reply(read, data, name, lambda: connection.send_bytes(ALIVE)))


def reply(read: Read, data: bytes, name: str, progress: Callable[[], None]) -> bytes:
    try:
        return msgspec.msgpack.encode((read(data, name, progress), "", ""))
    except RejectedError as error:
        reason, detail = error.reason, error.detail
    except MemoryError:
        reason, detail = "too_large", f"reading needs over {MAX_MEMORY_BYTES >> 30} GB of memory"
    except Exception as error:
        reason, detail = "crashed", f"the parser failed on this file: {error!r}"
    return msgspec.msgpack.encode((None, reason, detail))


def die_with_parent() -> None:
    """The parent holds the other end of standard input, and never writes to it."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    from pkgutil import resolve_name

    serve(Connection(int(sys.argv[1])), resolve_name(sys.argv[2]), float(sys.argv[3]))

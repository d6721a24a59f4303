"""Ctrl-C while Spark runs: one KeyboardInterrupt, no noise, and no process left."""

import logging
import signal
import threading
from contextlib import suppress
from typing import Any

import psutil

from termatlas.stages import internals

EXIT_SECONDS = 3  # for the JVM to delete its temporary files


class Interrupts:
    """Surrounds the life of a session of ours."""

    def __enter__(self) -> "Interrupts":
        self.happened = False
        self.callers_children = set(psutil.Process().children())
        self.running: set[psutil.Process] = set()
        self.callers_handler = signal.getsignal(signal.SIGINT)
        self.callers_silence = logging.root.manager.disable
        self.listen()
        return self

    def listen(self) -> None:
        """Needed again after a SparkContext puts in its own handler, which breaks py4j's calls."""
        handle_with(self.interrupt)

    def interrupt(self, *_: Any) -> None:
        self.happened = True
        handle_with(signal.SIG_IGN)
        logging.disable()  # py4j logs a traceback for each call that is cut short
        self.running = self.started_processes()  # now, while they still have their parents
        raise KeyboardInterrupt

    def started_processes(self) -> set[psutil.Process]:
        started = set()
        for child in set(psutil.Process().children()) - self.callers_children:
            with suppress(psutil.NoSuchProcess):
                started |= {child, *child.children(recursive=True)}
        return started

    def __exit__(self, *_: Any) -> None:
        if self.happened:
            end(self.running | self.started_processes())
            internals.forget_jvm()
            logging.disable(self.callers_silence)
        handle_with(self.callers_handler)
        if self.happened:  # whatever a broken call has made of it
            raise KeyboardInterrupt from None


def handle_with(handler: Any) -> None:
    if threading.current_thread() is threading.main_thread() and handler is not None:
        signal.signal(signal.SIGINT, handler)


def end(processes: set[psutil.Process]) -> None:
    for ask in (psutil.Process.terminate, psutil.Process.kill):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                ask(process)
        processes = set(psutil.wait_procs(processes, EXIT_SECONDS)[1])

"""Share tasks between threads. The runtimes let go of the interpreter while they compute."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

Task = TypeVar("Task")
Done = TypeVar("Done")
_AHEAD = 16  # tasks in hand for each thread


def run_all(
    work: Callable[[Task], Done], tasks: Iterable[Task], use: Callable[[Done], None], threads: int
) -> None:
    """`use` each task's result, in order and as soon as it is ready, in constant memory."""
    if threads == 1:
        for task in tasks:
            use(work(task))
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[None]] = deque()
    # A thread of its own uses the results, because the next task may wait for the last result.
    workers, user = ThreadPoolExecutor(threads), ThreadPoolExecutor(1)
    try:
        for task in tasks:
            started = workers.submit(work, task)
            pending.append(user.submit(lambda future: use(future.result()), started))
            if len(pending) > _AHEAD * threads:
                pending.popleft().result()
        for used in pending:
            used.result()
    finally:
        for pool in (user, workers):
            pool.shutdown(cancel_futures=True)

"""Runs heddle's jobs on a Dask cluster: cluster.py ADDRESS HEDDLE

`heddle check --cluster` starts this, and sends it messages (see messages.hpp) on the socket that is its standard input.
Each job becomes one task; Dask does the scheduling, the retries and the loss of workers. On each thread of a Dask
worker, a `heddle work` stays alive from job to job, so that the program starts once and the solver keeps its caches.
"""

import asyncio
import concurrent.futures
import contextlib
import logging
import shutil
import socket
import struct
import subprocess
import sys
import threading
import uuid
import warnings
from typing import Any

CONFIGURATION, JOB, PAUSE, CANCEL, RESULT, LOSS, SLOTS, USER_ERROR, INTERNAL_ERROR = range(9)
HEADER = "<III"
HEADER_SIZE = struct.calcsize(HEADER)
RETRIES = 2

Answer = tuple[int, bytes]


def message(kind: int, number: int, payload: bytes = b"") -> bytes:
    return struct.pack(HEADER, kind, number, len(payload)) + payload


def ask(connection: socket.socket, request: bytes) -> Answer:
    # A worker that cannot start says why and hangs up, perhaps before it has read the request.
    with contextlib.suppress(ConnectionError):
        connection.sendall(request)
    with connection.makefile("rb") as stream:
        if len(header := stream.read(HEADER_SIZE)) == HEADER_SIZE:
            kind, _, size = struct.unpack(HEADER, header)
            if len(payload := stream.read(size)) == size:
                return kind, payload
    raise ConnectionError("`heddle work` died")


def run_job(search: str, heddle: str, configuration: bytes, job: bytes) -> Answer:
    """The task. It travels by value, so Dask's workers need no copy of this file."""
    state = vars(threading.current_thread())
    earlier_search, connection = state.pop("heddle", (None, None))
    answer = None
    if earlier_search == search:
        # It leaves by itself when it has been idle for a while.
        with contextlib.suppress(ConnectionError):
            answer = ask(connection, message(JOB, 0, job))
    if answer is None:
        if connection is not None:
            connection.close()
        if not (command := shutil.which(heddle) or shutil.which("heddle")):
            return USER_ERROR, f"heddle is not installed on the cluster's machine {socket.gethostname()}".encode()
        connection, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen([command, "work"], stdin=theirs.fileno())
        threading.Thread(target=process.wait, daemon=True).start()
        answer = ask(connection, message(CONFIGURATION, 0, configuration) + message(JOB, 0, job))
    state["heddle"] = search, connection
    return answer


async def report_slots(client: Any, writer: asyncio.StreamWriter) -> None:
    """Ends with an error when the scheduler is lost."""
    while client.status == "running":
        writer.write(message(SLOTS, sum((await client.nthreads()).values())))
        await asyncio.sleep(0.5)
    raise ConnectionError("the scheduler has gone")


async def report_result(future: Any, number: int, writer: asyncio.StreamWriter) -> None:
    try:
        kind, payload = await future
    except (asyncio.CancelledError, concurrent.futures.CancelledError):
        kind, payload = LOSS, b""
    except Exception as error:
        print(f"heddle: a job failed on the cluster: {error!r}", file=sys.stderr)
        kind, payload = LOSS, b""
    writer.write(message(kind, number, payload))


async def submit_jobs(client: Any, heddle: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Ends with an error when heddle hangs up."""
    search, configuration = "", None
    jobs: dict[asyncio.Task[None], Any] = {}
    while True:
        kind, number, size = struct.unpack(HEADER, await reader.readexactly(HEADER_SIZE))
        payload = await reader.readexactly(size)
        if kind == CONFIGURATION:
            search = uuid.uuid4().hex
            # As a task, unlike scattered data, it outlives the workers that hold it.
            configuration = client.submit(bytes, payload, key=f"heddle-program-{search}")
        elif kind == JOB:
            future = client.submit(run_job, search, heddle, configuration, payload, retries=RETRIES,
                                   key=f"heddle-job-{uuid.uuid4().hex}")
            waiter = asyncio.create_task(report_result(future, number, writer))
            jobs[waiter] = future
            waiter.add_done_callback(jobs.pop)
        elif kind == CANCEL:
            await client.cancel(list(jobs.values()))


async def drive(address: str, heddle: str) -> None:
    reader, writer = await asyncio.open_connection(sock=socket.socket(fileno=sys.stdin.fileno()))
    try:
        from distributed import Client

        # What goes wrong is told once, by heddle.
        logging.disable(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Large object")
        client = await Client(address, asynchronous=True)  # type: ignore[no-untyped-call]
        await asyncio.gather(report_slots(client, writer), submit_jobs(client, heddle, reader, writer))
    except asyncio.IncompleteReadError:
        await client.close()
        return
    except ImportError:
        problem = f"--cluster needs Dask for {sys.executable}; on Debian, install python3-distributed"
    except Exception as error:
        problem = f"cannot use the cluster at {address}: {error}"
    writer.write(message(USER_ERROR, 0, problem.encode()))
    with contextlib.suppress(ConnectionError):
        await writer.drain()


if __name__ == "__main__":
    asyncio.run(drive(*sys.argv[1:]))

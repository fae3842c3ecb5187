#!/usr/bin/python3
"""Runs heddle's jobs on a Dask cluster: cluster.py ADDRESS HEDDLE

`heddle check --cluster` starts this, and speaks to it as to a local worker (see pool.hpp). Dask does the
scheduling, the retries and the loss of workers. On each of its threads, a `heddle work` stays alive from job
to job, so that the program starts once and the solver keeps its caches.
"""

import os
import queue
import select
import shutil
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
import uuid
from typing import Any

HEADER = struct.Struct("<II")
RETRIES = 2
IDLE_SECONDS = 15.0


def send(channel: socket.socket, number: int, payload: bytes) -> None:
    channel.sendall(HEADER.pack(number, len(payload)) + payload)


def receive(channel: socket.socket) -> tuple[int, bytes]:
    def exactly(size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            if not (part := channel.recv(min(size - len(data), 1 << 20))):
                raise EOFError("the other side has gone")
            data += part
        return bytes(data)

    number, size = HEADER.unpack(exactly(HEADER.size))
    return number, exactly(size)


def run_job(search: str, heddle: str, assignment: bytes, job: bytes) -> bytes:
    """Runs on a Dask worker."""
    state = vars(threading.current_thread())
    if "heddle" in state:
        earlier_search, process, channel, timer = state.pop("heddle")
        timer.cancel()
        timer.join()
        if earlier_search != search or channel.fileno() < 0:
            channel.close()
            process.wait()
            return run_job(search, heddle, assignment, job)
    else:
        channel, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen([shutil.which(heddle) or "heddle", "work"], stdin=theirs)
        send(channel, 0, assignment)
    send(channel, 1, job)
    result = receive(channel)[1]

    def dismiss() -> None:
        channel.close()
        process.wait()

    timer = threading.Timer(IDLE_SECONDS, dismiss)
    timer.daemon = True
    timer.start()
    state["heddle"] = search, process, channel, timer
    return result


def result_of(future: Any) -> bytes:
    """Empty if the job failed."""
    try:
        return bytes(future.result())
    except Exception as error:
        print(f"heddle: a job failed on the cluster: {error!r}", file=sys.stderr)
        return b""


def drive(client: Any, heddle: str, channel: socket.socket) -> None:
    search = uuid.uuid4().hex
    # As a task, not as scattered data, it outlives the workers that hold it.
    assignment = client.submit(bytes, receive(channel)[1], key=f"heddle-program-{search}")
    futures = {}
    finished: queue.SimpleQueue[int] = queue.SimpleQueue()
    counted_at = 0.0
    while client.status == "running":
        if time.monotonic() - counted_at > 1:
            counted_at = time.monotonic()
            send(channel, 0, b"%d" % sum(client.nthreads().values()))
        if select.select([channel], [], [], 0.005)[0]:
            number, job = receive(channel)
            futures[number] = client.submit(run_job, search, heddle, assignment, job, retries=RETRIES, pure=False)
            futures[number].add_done_callback(lambda _, number=number: finished.put(number))
        while not finished.empty():
            number = finished.get()
            send(channel, number, result_of(futures.pop(number)))


def main() -> None:
    address, heddle = sys.argv[1:]
    # Closing the client cancels its tasks.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        from distributed import Client
    except ImportError:
        sys.exit("heddle: --cluster needs Dask; on Debian, install python3-distributed")
    try:
        with Client(address) as client:
            drive(client, heddle, socket.socket(fileno=os.dup(0)))
    except (EOFError, BrokenPipeError, ConnectionResetError):
        pass
    except (OSError, ValueError, RuntimeError) as error:
        sys.exit(f"heddle: {error}")


if __name__ == "__main__":
    main()

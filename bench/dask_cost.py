"""The CPU time that a Dask scheduler and its client together spend on a task like one of heddle's jobs."""

import os
import time

from distributed import Client, LocalCluster

TASKS = 500
PAYLOAD_BYTES = 16_000


def main() -> None:
    # The scheduler runs in this process, and the workers do not.
    cluster = LocalCluster(  # type: ignore[no-untyped-call]
        host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False})
    with cluster, Client(cluster) as client:  # type: ignore[no-untyped-call]
        start = time.process_time()
        for _ in range(TASKS):
            client.submit(bytes, os.urandom(PAYLOAD_BYTES), pure=False).result()
        each = (time.process_time() - start) / TASKS
    print(f"Dask: {each * 1e3:.1f} ms in the scheduler and the client for a task with {PAYLOAD_BYTES} bytes each way")


if __name__ == "__main__":
    main()

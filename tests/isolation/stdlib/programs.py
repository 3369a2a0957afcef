"""Ordinary uses of Python's library, which must print the same in and out of a sandbox.

The first line of stdin names the program; the second holds two numbers. Each function imports
its own modules, so that a module that cannot load fails only the programs that use it.
"""


# program: tempfile
def run_tempfile():
    import os
    import tempfile

    line = input()
    for make in (tempfile.TemporaryFile, tempfile.NamedTemporaryFile):
        with make("w+") as file:
            file.write(line)
            file.seek(0)
            print(file.read())
    with tempfile.TemporaryDirectory() as folder:
        os.makedirs(os.path.join(folder, "a", "b"))
        print(os.listdir(folder))
    print("left behind", os.path.exists(folder))


# program: slash-tmp
def run_slash_tmp():
    import os
    from pathlib import Path

    path = Path("/tmp/stdlib-python-" + os.urandom(8).hex())
    path.write_text(input())
    try:
        print(path.read_text())
    finally:
        path.unlink()


# program: shutil
def run_shutil():
    import os
    import shutil
    from pathlib import Path

    os.makedirs("source/inner")
    Path("data").write_text(input())
    os.chmod("data", 0o640)
    os.utime("data", (1000, 2000))
    shutil.copy2("data", "source/inner")
    os.symlink("inner/data", "source/link")
    shutil.copytree("source", "copy", symlinks=True)
    os.mkdir("elsewhere")
    shutil.move("copy", "elsewhere")
    link = Path("elsewhere/copy/link")
    print(link.is_symlink(), link.read_text(), oct(link.stat().st_mode), link.stat().st_mtime)
    print(sorted(path.name for path in Path("elsewhere").rglob("*")))
    shutil.rmtree("elsewhere")


# program: mmap
def run_mmap():
    import mmap

    with mmap.mmap(-1, 4096) as memory, open("data", "w+b") as file:
        memory.write(input().encode())
        file.truncate(5)
        with mmap.mmap(file.fileno(), 0) as mapped:
            mapped[:] = memory[:5]
            mapped.flush()
        print(file.read())


# program: socket-pairs
def run_socket_pairs():
    import selectors
    import socket

    message = input().encode()
    for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
        left, right = socket.socketpair(type=kind)
        with left, right, selectors.DefaultSelector() as selector:
            right.settimeout(0.01)
            try:
                right.recv(16)
            except TimeoutError:
                print("timed out")
            selector.register(right, selectors.EVENT_READ)
            left.sendall(message)
            print(len(selector.select(5)), right.recv(16))


# program: multiprocessing-thread-pool
def run_multiprocessing_thread_pool():
    from multiprocessing.pool import ThreadPool

    with ThreadPool(4) as pool:
        print(pool.map(lambda n: n * n, range(10)))


# program: concurrent-futures
def run_concurrent_futures():
    import os
    import threading
    from concurrent.futures import ThreadPoolExecutor

    barrier = threading.Barrier(100, timeout=10)
    with ThreadPoolExecutor(100) as pool:
        print(sum(pool.map(lambda _: barrier.wait(), range(100))))
    print("has a processor", os.cpu_count() >= 1, len(os.sched_getaffinity(0)) >= 1)


# program: asyncio
def run_asyncio():
    import asyncio

    async def square(word):
        await asyncio.sleep(0.005)
        return await asyncio.to_thread(pow, int(word), 2)

    async def squares(words):
        return await asyncio.wait_for(asyncio.gather(*map(square, words)), 10)

    print(asyncio.run(squares(input().split())))


# program: signals-and-timer
def run_signals_and_timer():
    import os
    import signal
    import time

    def expire(number, frame):
        raise TimeoutError

    signal.signal(signal.SIGUSR1, lambda number, frame: print(signal.Signals(number).name))
    os.kill(os.getpid(), signal.SIGUSR1)
    signal.signal(signal.SIGALRM, expire)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        time.sleep(5)
    except TimeoutError:
        print("interrupted")
    else:
        raise SystemExit("the timer never fired")


# program: deep-recursion
def run_deep_recursion():
    import sys
    import threading
    from concurrent.futures import ThreadPoolExecutor
    from functools import cache

    @cache
    def triangle(n):
        return n and n + triangle(n - 1)

    sys.setrecursionlimit(10**6)
    threading.stack_size(64 << 20)
    with ThreadPoolExecutor(1) as pool:
        print(pool.submit(triangle, 30_000).result())


# program: zoneinfo
def run_zoneinfo():
    from datetime import datetime
    from zoneinfo import ZoneInfo

    for name in ("Europe/Paris", "Asia/Tokyo"):
        print(datetime.fromtimestamp(10**9, ZoneInfo(name)).isoformat())


# program: hashes-and-uuid
def run_hashes_and_uuid():
    import hashlib
    import random
    import secrets
    import uuid

    line = input()
    print(hashlib.sha256(line.encode()).hexdigest(), hashlib.md5(line.encode()).hexdigest())
    print(uuid.uuid5(uuid.NAMESPACE_OID, line), uuid.uuid4().version)
    print(len(secrets.token_hex(8)), random.Random(line).randrange(1000))


# program: sqlite
def run_sqlite():
    import sqlite3
    from contextlib import closing

    rows = [(int(word),) for word in input().split()]
    for journal in ("delete", "wal"):
        with closing(sqlite3.connect(journal + ".db")) as database:
            print(database.execute(f"pragma journal_mode = {journal}").fetchone())
            database.execute("create table numbers (n integer)")
            database.executemany("insert into numbers values (?)", rows)
            database.commit()
            print(database.execute("select sum(n) from numbers").fetchone())


# program: archives
def run_archives():
    import gzip
    import zipfile

    with gzip.open("data.gz", "wt") as file:
        file.write(input())
    with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("data.gz", "inner/data.gz")
    with zipfile.ZipFile("all.zip") as archive:
        archive.extractall("out")
    with gzip.open("out/inner/data.gz", "rt") as file:
        print(file.read())


# program: logging
def run_logging():
    import logging
    from logging.handlers import RotatingFileHandler
    from pathlib import Path

    handler = RotatingFileHandler("log", maxBytes=20, backupCount=1)
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(message)s", handlers=[handler])
    logger = logging.getLogger("solver")
    logger.info("read %s", input())
    logger.warning("finished")
    logging.shutdown()
    print(Path("log.1").read_text(), Path("log").read_text(), sep="", end="")


# program: decimal
def run_decimal():
    import decimal
    import fractions

    a, b = map(int, input().split())
    decimal.getcontext().prec = 40
    print(decimal.Decimal(a + b).sqrt(), fractions.Fraction(a, b))


# program: user-name
def run_user_name():
    import getpass

    print("has a name", getpass.getuser() != "")


# program: start-process
def run_start_process():
    import subprocess

    print("exit code", subprocess.run(["/bin/true"], check=True).returncode)


if __name__ == "__main__":
    globals()["run_" + input().replace("-", "_")]()

"""A stand-in for a service that profiles itself on SIGTRAP, with the names of sponge's code.

It prints "ready", and then "start" or "stop" as it does each.
"""

import argparse
import os
import queue
import signal
import time
from pathlib import Path

R1 = Path(__file__).resolve().parents[2] / "testdata/tenantd/r1"
KINDS = ["cpu", "mem", "goroutine", "block", "mutex", "threadcreate"]


def create(args):
    folder = Path(args.folder or Path(os.environ["TMPDIR"]) / "my_svc_profile")
    folder.mkdir(exist_ok=True)
    now = time.time()
    files = {}
    for kind in KINDS:
        clock = time.strftime("%Y%m%dT%H%M%S", time.localtime(now - (kind == "cpu")))
        files[kind] = open(folder / f"{clock}_{os.getpid()}_my_svc_{kind}.out", "wb", buffering=0)
        if args.let_go:
            files[kind].close()
    return files


def fill(files, args):
    data = {k: (R1 / f"{k.replace('mem', 'heap')}.pb.gz").read_bytes() for k in KINDS}
    data.update({kind: b"" for kind in args.empty})
    if args.let_go:
        files = {kind: open(file.name, "wb", buffering=0) for kind, file in files.items()}
    for kind, file in files.items():
        file.write(data[kind][:100])
    time.sleep(args.slow)
    for kind, file in files.items():
        file.write(data[kind][100:])
        file.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder")
    parser.add_argument("--own-stop", type=float, default=60)
    parser.add_argument("--slow", type=float, default=0, help="pause in the middle of writing")
    parser.add_argument("--empty", action="append", default=[], help="never fill this kind")
    parser.add_argument("--let-go", action="store_true", help="close the files until the stop")
    args = parser.parse_args()
    signals = queue.SimpleQueue()
    signal.signal(signal.SIGTRAP, lambda *_: signals.put(None))
    print("ready", flush=True)
    while True:
        signals.get()
        files = create(args)
        print("start", flush=True)
        try:
            signals.get(timeout=args.own_stop)
        except queue.Empty:
            pass
        print("stop", flush=True)
        fill(files, args)


if __name__ == "__main__":
    main()

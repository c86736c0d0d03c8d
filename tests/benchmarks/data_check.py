"""Time and peak memory of `workbench data check` on 100,000 and 1,000,000 generated preference pairs.

The peer is the least that any reader must do: parse each row with Python's own json or csv module.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

WORDS = "the a model answer question because which would should people time good help think about".split()  # noqa: SIM905


def pairs(count, transcripts):
    """About 1,300 characters a pair, like hh-rlhf, with one identical pair in a hundred."""
    rng = random.Random(0)
    texts = [" ".join(rng.choices(WORDS, k=rng.randint(10, 50))) for _ in range(5000)]
    for number in range(count):
        first, reply, second, chosen, rejected = rng.sample(texts, 5)
        rejected = chosen if number % 100 == 0 else rejected
        if transcripts:
            prompt = f"\n\nHuman: {number} {first}\n\nAssistant: {reply}\n\nHuman: {second}\n\nAssistant: "
            yield {"chosen": prompt + chosen, "rejected": prompt + rejected}
        else:
            yield {"prompt": f"{number} {first} {reply} {second}", "chosen": chosen, "rejected": rejected}


def write(path, count):
    with path.open("w", newline="") as file:
        if path.suffix == ".csv":
            writer = csv.DictWriter(file, ["prompt", "chosen", "rejected"])
            writer.writeheader()
            writer.writerows(pairs(count, transcripts=False))
        else:
            file.writelines(json.dumps(pair) + "\n" for pair in pairs(count, transcripts=True))


def parse_only(path):
    start = time.perf_counter()
    with path.open(newline="") as file:
        for _ in csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file):
            pass
    return time.perf_counter() - start


def check(path):
    program = "import sys; from workbench.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", program, "data", "check", str(path), "--as", "preference", "--json"]
    with tempfile.TemporaryFile() as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        output.seek(0)
        return json.load(output), seconds, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    counts = parser.parse_args().rows
    print("file    rows       MB  check s  peak MB  parse-only s  ratio")
    for suffix in (".jsonl", ".csv"):
        for count in counts:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / f"pairs{suffix}"
                write(path, count)
                report, seconds, peak = check(path)
                assert (report["rows"], len(report["problems"])) == (count, len(range(0, count, 100)))
                size, peer = path.stat().st_size, parse_only(path)
            print(
                f"{suffix:7} {count:<9,} {size / 1e6:4.0f} {seconds:7.1f} {peak / 1e6:8.0f} "
                f"{peer:13.1f} {seconds / peer:6.1f}"
            )


if __name__ == "__main__":
    main()

"""The usual way to look for quotes: exact search, then rapidfuzz.

Reads {"text", "quotes", "rounds"} and prints the CPU seconds of one round and each quote's score.
"""
import json
import sys
import time

from rapidfuzz import fuzz


def score(text: str, quote: str) -> float:
    return 100.0 if quote in text else fuzz.partial_ratio_alignment(quote, text).score


def main() -> None:
    job = json.load(sys.stdin)
    began = time.process_time()
    for _ in range(job["rounds"]):
        scores = [score(job["text"], quote) for quote in job["quotes"]]
    json.dump({"seconds": (time.process_time() - began) / job["rounds"], "scores": scores}, sys.stdout)


if __name__ == "__main__":
    main()

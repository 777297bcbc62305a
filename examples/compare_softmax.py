"""Compares an exported softmax with torch.softmax, in its answers and its speed.

    judge export --torch examples/softmax.cu
    python3 examples/compare_softmax.py
"""

from __future__ import annotations

import importlib
import os
import sys
import time
from typing import Callable

import torch

SIZES = (1_000, 50_000, 500_000, 5_000_000)
CALLS = 200


def microseconds(function: Callable[[torch.Tensor], torch.Tensor], x: torch.Tensor) -> float:
    """The mean of calls made back to back: Python's share counts, and L2 is warm."""
    function(x)
    torch.cuda.synchronize()

    start = time.perf_counter()
    for _ in range(CALLS):
        function(x)
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / CALLS * 1e6


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no CUDA device")
    if not os.path.exists("softmax_torch.py"):
        sys.exit("there is no softmax_torch.py here; run `judge export --torch softmax.cu` first")

    x = torch.randn(SIZES[0], device="cuda")
    sys.path.insert(0, os.getcwd())

    start = time.perf_counter()
    softmax = importlib.import_module("softmax_torch").softmax
    softmax(x)
    torch.cuda.synchronize()
    print(f"On {torch.cuda.get_device_name()}, the import and the first call took "
          f"{time.perf_counter() - start:.2f} s.\n")

    print(f"{'N':>10}  {'relative error':>14}  {'exported us':>11}  {'torch.softmax us':>16}")
    for size in SIZES:
        x = 2 * torch.randn(size, device="cuda")
        got, wanted = softmax(x), torch.softmax(x, dim=0)
        torch.testing.assert_close(got, wanted, rtol=1e-4, atol=0)

        error = ((got - wanted).abs() / wanted).max().item()
        ours = microseconds(softmax, x)
        theirs = microseconds(lambda vector: torch.softmax(vector, dim=0), x)
        print(f"{size:>10,}  {error:>14.1e}  {ours:>11.1f}  {theirs:>16.1f}")


if __name__ == "__main__":
    main()

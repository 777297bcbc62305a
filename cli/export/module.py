"""A CUDA solution as a function on PyTorch tensors, written by `judge export --torch`.

`solve`, which also goes by the problem's name, takes the inputs and returns the outputs; printing
it shows its arguments. Its first call builds the solution with nvcc, and the build is cached.
`load` gives the same function with further nvcc flags or another build folder.
"""

from __future__ import annotations

import ast
import ctypes
import functools
import hashlib
import math
import numbers
import operator
import os
import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Callable, NamedTuple, Sequence

import torch


class Parameter(NamedTuple):
    name: str
    role: str  # "scalar", "input", "output", or "updated": an input that solve changes
    dtype: str
    c_type: str
    shape: tuple[str, ...] = ()  # expressions over the scalars
    start: float | None = None  # what an output must hold before the call


# BEGIN EXPORTED
NAME = ""
FILE_NAME = ""
PARAMETERS: tuple[Parameter, ...] = ()
FLAGS: tuple[str, ...] = ()
BUILD_DIR: str | None = None
SOURCE = ""
HEADER = ""
BRIDGE = ""
# END EXPORTED

# What the widest loads and the tensor cores need. Breaking it would end the CUDA context.
ALIGNMENT = 32

# Each argument travels in a slot of 8 bytes.
_SLOTS = {
    "float16": "e6x", "float32": "f4x", "float64": "d",
    "int8": "b7x", "int16": "h6x", "int32": "i4x", "int64": "q",
    "uint8": "B7x", "uint16": "H6x", "uint32": "I4x", "uint64": "Q",
}

# The judge's own flags. As there, a main() goes, with all that only it calls.
_COMPILE_FLAGS = (
    "-shared", "-O3", "-std=c++17", "-lineinfo", "--expt-relaxed-constexpr", "--extended-lambda",
    "-DCCCL_DISABLE_NVTX", "-DNVTX_DISABLE", "-I.",
    "-Xcompiler=-fPIC,-fvisibility=hidden,-ffunction-sections,-fdata-sections,-fno-strict-aliasing",
    "-Xlinker=--gc-sections,--no-undefined",
)

# From PyTorch 2.1 on, autograd can be told that a tensor which it may have saved has changed.
_CAN_MARK_CHANGES = hasattr(torch.autograd.graph, "increment_version")

_Shape = Sequence[int]
_Entry = Callable[[int, int, bytes], "bytes | None"]

_BY_NAME = {each.name: each for each in PARAMETERS}
_BUFFERS = [each for each in PARAMETERS if each.role != "scalar"]
_RESULTS = [each for each in _BUFFERS if each.role != "input"]
_MEASURED = {size for each in _BUFFERS if each.role != "output" for size in each.shape}
_REQUIRED = [each.name for each in PARAMETERS
             if each.role != "output" and not (each.role == "scalar" and each.name in _MEASURED)]
_LAYOUT = struct.Struct(
    "<" + "".join(_SLOTS[each.dtype] if each.role == "scalar" else "Q" for each in PARAMETERS))


# Building


def _find_nvcc() -> Path:
    chosen = os.environ.get("JUDGE_NVCC")
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    toolkits = [os.environ.get("CUDA_HOME"), "/usr/local/cuda", "/opt/cuda",
                f"{data}/judge/toolkit"]
    usual = ["nvcc", *(f"{toolkit}/bin/nvcc" for toolkit in toolkits if toolkit)]

    for candidate in [chosen] if chosen else usual:
        found = shutil.which(candidate)
        if found:
            return Path(found).resolve()
    raise RuntimeError(f"JUDGE_NVCC is {chosen!r}, which is not a program" if chosen else
                       "nvcc was not found; put it on PATH, or set JUDGE_NVCC or CUDA_HOME")


def _command(flags: Sequence[str], device: int) -> list[str]:
    options = {flag.lstrip("-").partition("=")[0] for flag in flags}
    wrapped = sorted(set(re.findall(r'"__wrap_(\w+)"', BRIDGE)))
    command = [str(_find_nvcc()), *_COMPILE_FLAGS, *(f"-Xlinker=--wrap={name}" for name in wrapped)]

    if not options & {"arch", "gpu-architecture", "gencode", "generate-code"}:
        major, minor = torch.cuda.get_device_capability(device)
        target = f"{major}{minor}{'a' if major >= 9 else ''}"
        command.append(f"-gencode=arch=compute_{target},code=sm_{target}")
    if not options & {"rdc", "relocatable-device-code"}:
        command.append("--no-device-link")
    if re.search(r"\bcu[A-Z]", SOURCE):  # the driver's own calls, as for tensor maps
        command.append("-lcuda")
    if os.environ.get("JUDGE_CXX"):
        command.append(f"-ccbin={os.environ['JUDGE_CXX']}")
    return [*command, *flags, "-o", "solution.so", "entry.cu", "bridge.c"]


def _sources() -> dict[str, str]:
    """The call follows the solution in one file, and so sees solve as it is declared."""
    arguments = ", ".join(
        f"*({each.c_type} {'*' if each.role == 'scalar' else '**'})(judge_slots + {8 * index})"
        for index, each in enumerate(PARAMETERS))
    entry = ('#include "solution.cu"\n#include "solve.h"\n'
             'extern "C" int judge_call_solve(char *judge_slots)\n'
             f"{{ try {{ solve({arguments}); }} catch (...) {{ return 1; }} return 0; }}\n")
    return {"solution.cu": SOURCE, "solve.h": HEADER, "entry.cu": entry, "bridge.c": BRIDGE}


def _compile(command: list[str], library: Path) -> None:
    """Works in a folder of its own, so that processes may build at the same time."""
    library.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="building-", dir=library.parent) as scratch:
        for name, text in _sources().items():
            Path(scratch, name).write_text(text, encoding="utf-8")

        done = subprocess.run(command, cwd=scratch, stdin=subprocess.DEVNULL, errors="replace",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if done.returncode != 0:
            said = re.sub(r"[^\n\t -~\xa0-\U0010ffff]", "?", done.stdout)
            raise RuntimeError(f"nvcc could not build {FILE_NAME}:\n"
                               + said.replace("solution.cu", FILE_NAME))
        os.replace(Path(scratch, "solution.so"), library)


def _build(flags: Sequence[str], folder: Path, device: int) -> _Entry:
    """Each GPU has a library of its own, as a solution may keep device pointers in statics."""
    command = _command(flags, device)
    nvcc = os.stat(command[0])
    hidden_flags = [os.environ.get(f"NVCC_{end}_FLAGS") for end in ("PREPEND", "APPEND")]
    key = repr((command, hidden_flags, nvcc.st_size, nvcc.st_mtime, device, _sources()))
    library = folder / f"{NAME}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.so"

    try:
        entry = ctypes.CDLL(str(library)).judge_run
    except OSError:
        _compile(command, library)
        entry = ctypes.CDLL(str(library)).judge_run

    entry.argtypes = [ctypes.c_int, ctypes.c_void_p, ctypes.c_char_p]
    entry.restype = ctypes.c_char_p
    return entry


# Shapes

_TOKEN = re.compile(r"[A-Za-z_]\w*\s*\(?|[\d.](?:[eE][+-]|[\w.])*")
_OPERATIONS: dict[object, Callable[..., float]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Mod: math.fmod,
    ast.Div: lambda left, right: float(math.trunc(left / right)),
    ast.UAdd: operator.pos, ast.USub: operator.neg,
    "min": min, "max": max, "sqrt": math.sqrt, "log2": math.log2,
}


def _evaluate(expression: str, scalars: dict[str, float]) -> float:
    """A dimension of the problem's file, in which / and % are as in C."""

    def spell(match: re.Match[str]) -> str:
        token = match[0].strip()
        if token.endswith("("):
            return token
        if token in scalars:
            return f"({scalars[token]!r})"
        digits = token.replace("_", "")
        return repr(float.fromhex(digits) if "x" in digits.lower() else float(digits))

    def value(node: ast.AST) -> float:
        if isinstance(node, ast.BinOp):
            return _OPERATIONS[type(node.op)](value(node.left), value(node.right))
        if isinstance(node, ast.UnaryOp):
            return _OPERATIONS[type(node.op)](value(node.operand))
        if isinstance(node, ast.Call):
            return _OPERATIONS[ast.unparse(node.func)](*map(value, node.args))
        return float(ast.unparse(node))

    return value(ast.parse(_TOKEN.sub(spell, " ".join(expression.split())), mode="eval").body)


def _shape_of(buffer: Parameter, scalars: dict[str, float]) -> _Shape:
    where = f"{buffer.name} has the shape [{', '.join(buffer.shape)}], which at {scalars}"
    try:
        extents = [_evaluate(size, scalars) for size in buffer.shape]
    except (ArithmeticError, ValueError) as error:
        raise ValueError(f"{where} cannot be worked out: {error}") from None

    if not all(extent >= 0 and extent % 1 == 0 for extent in extents):
        raise ValueError(f"{where} is {extents}; a dimension must be whole, and not negative")
    return tuple(map(int, extents))


@functools.lru_cache(maxsize=256)
def _fit(given: tuple[tuple[str, Any], ...]) -> tuple[dict[str, float], dict[str, _Shape]]:
    """From the caller's scalars and shapes, works out all scalars and all shapes."""
    scalars = {name: value for name, value in given if _BY_NAME[name].role == "scalar"}
    found = {name: tuple(value) for name, value in given if name not in scalars}

    for buffer in _BUFFERS:
        shape = found.get(buffer.name)
        if shape is not None and len(shape) != len(buffer.shape):
            raise ValueError(f"{buffer.name} must have the shape [{', '.join(buffer.shape)}], "
                             f"not {list(shape)}")
        for size, extent in zip(buffer.shape, shape or ()):
            if size in _BY_NAME and size not in scalars:
                scalars[size] = _check_scalar(_BY_NAME[size], extent)

    shapes = {buffer.name: _shape_of(buffer, scalars) for buffer in _BUFFERS}
    for name, shape in found.items():
        if shape != shapes[name]:
            raise ValueError(f"{name} must have the shape [{', '.join(_BY_NAME[name].shape)}] = "
                             f"{list(shapes[name])}, not {list(shape)}")
    return scalars, shapes


# Arguments


def _usage() -> str:
    optional = [f"{each.name}=None" for each in PARAMETERS if each.name not in _REQUIRED]
    arguments = ", ".join(_REQUIRED + (["*", *optional] if optional else []))
    return f"{NAME}({arguments}) -> {', '.join(each.name for each in _RESULTS)}"


def _bind(positional: Sequence[Any], named: dict[str, Any]) -> dict[str, Any]:
    given = dict(zip(_REQUIRED, positional))

    if len(positional) > len(_REQUIRED):
        raise TypeError(f"too many arguments for {_usage()}")
    for name, value in named.items():
        if name not in _BY_NAME:
            raise TypeError(f"there is no argument {name!r} in {_usage()}")
        if name in given:
            raise TypeError(f"{name} is given twice to {_usage()}")
        if value is not None:
            given[name] = value
    for name in _REQUIRED:
        if name not in given:
            raise TypeError(f"{name} is missing from the call of {_usage()}")
    return given


def _check_scalar(parameter: Parameter, value: Any) -> float:
    is_float = parameter.dtype.startswith("float")

    if not isinstance(value, numbers.Real if is_float else numbers.Integral):
        raise TypeError(f"{parameter.name} must be {'a number' if is_float else 'an integer'}, "
                        f"not {type(value).__name__}")
    try:
        number = float(value) if is_float else math.trunc(value)
        struct.pack("<" + _SLOTS[parameter.dtype], number)
    except (struct.error, OverflowError):
        raise ValueError(f"{parameter.name} is of type {parameter.c_type}, which cannot hold "
                         f"{value}") from None
    return number


def _dtype_of(buffer: Parameter) -> Any:
    if not hasattr(torch, buffer.dtype):
        raise TypeError(f"{buffer.name} needs torch.{buffer.dtype}, which this PyTorch lacks")
    return getattr(torch, buffer.dtype)


def _check_tensor(buffer: Parameter, tensor: Any) -> _Shape:
    name = buffer.name

    if not isinstance(tensor, torch.Tensor):
        raise TypeError(f"{name} must be a tensor, not {type(tensor).__name__}")
    if tensor.dtype != _dtype_of(buffer):
        raise TypeError(f"{name} must have the dtype torch.{buffer.dtype}, not {tensor.dtype}")
    if not tensor.is_cuda:
        raise ValueError(f"{name} must be on a CUDA device, not on {tensor.device}")
    if tensor.layout != torch.strided or not tensor.is_contiguous():
        raise ValueError(f"{name} must be dense and contiguous; try {name}.contiguous()")
    if tensor.data_ptr() % ALIGNMENT:
        raise ValueError(f"{name} must be aligned to {ALIGNMENT} bytes, as a slice may not be; "
                         f"try {name}.clone()")
    if tensor.requires_grad and torch.is_grad_enabled():
        raise ValueError(f"{name} requires a gradient, and {NAME} has no backward pass; use "
                         f"{name}.detach() or torch.no_grad()")
    shape: _Shape = tensor.shape
    return shape


def _check_together(tensors: dict[str, torch.Tensor]) -> torch.device:
    """Gives the device that they share."""
    if not tensors:
        return torch.device("cuda", torch.cuda.current_device())

    first = next(iter(tensors))
    device = tensors[first].device
    for name, tensor in tensors.items():
        if tensor.device != device:
            raise ValueError(f"{name} is on {tensor.device}, but {first} is on {device}")
        if _BY_NAME[name].role != "input":
            _check_apart(name, tensors)
    return device


def _check_apart(written: str, tensors: dict[str, torch.Tensor]) -> None:
    spans = {name: (each.data_ptr(), each.data_ptr() + each.numel() * each.element_size())
             for name, each in tensors.items()}
    start, end = spans.pop(written)

    for name, (other_start, other_end) in spans.items():
        if max(start, other_start) < min(end, other_end):
            raise ValueError(f"{written} is written to, and must not share memory with {name}")


def _add_outputs(tensors: dict[str, torch.Tensor], shapes: dict[str, _Shape],
                 device: torch.device) -> None:
    for buffer in _RESULTS:
        name = buffer.name
        if name not in tensors:
            tensors[name] = torch.empty(shapes[name], dtype=_dtype_of(buffer), device=device)
        elif _CAN_MARK_CHANGES and not tensors[name].is_inference():
            torch.autograd.graph.increment_version(tensors[name])

        if buffer.start is not None:
            tensors[name].fill_(buffer.start)


class Function:
    """The solution, built with some flags. A call is ordered on the current stream."""

    def __init__(self, flags: Sequence[str], build_dir: Path) -> None:
        self.flags = tuple(flags)
        self.build_dir = build_dir
        self._entries: dict[int, _Entry] = {}

    def __repr__(self) -> str:
        return _usage()

    def __call__(self, /, *positional: Any, **named: Any) -> Any:
        scalars, tensors, sizes = {}, {}, []

        for name, value in _bind(positional, named).items():
            if _BY_NAME[name].role == "scalar":
                scalars[name] = _check_scalar(_BY_NAME[name], value)
            else:
                sizes.append((name, _check_tensor(_BY_NAME[name], value)))
                tensors[name] = value

        device = _check_together(tensors)
        measured, shapes = _fit((*scalars.items(), *sizes))
        if device.index not in self._entries:
            self._entries[device.index] = _build(self.flags, self.build_dir, device.index)

        _add_outputs(tensors, shapes, device)
        results = tuple(tensors[each.name] for each in _RESULTS)
        if any(result.numel() for result in results):
            pointers = {name: tensor.data_ptr() for name, tensor in tensors.items()}
            self._run(device, {**measured, **scalars, **pointers})
        return results[0] if len(results) == 1 else results

    def _run(self, device: torch.device, values: dict[str, float]) -> None:
        slots = _LAYOUT.pack(*(values[each.name] for each in PARAMETERS))

        with torch.cuda.device(device.index):
            stream = torch.cuda.current_stream(device.index).cuda_stream
            failure = self._entries[device.index](device.index, stream, slots)
        if failure:
            raise RuntimeError(f"{NAME} ({FILE_NAME}) failed: {failure.decode()}")


def load(flags: Sequence[str] = (), build_dir: str | os.PathLike[str] | None = None) -> Function:
    """The function, built with these nvcc flags after the exported ones, in this folder."""
    if isinstance(flags, str):
        raise TypeError(f"flags must be a list, such as {flags.split()}")

    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    folder = Path(build_dir or BUILD_DIR or Path(cache, "judge-torch"))
    return Function([*FLAGS, *flags], folder.expanduser().absolute())


solve = load()


def __getattr__(name: str) -> Function:
    """Offers `solve` by the problem's name, which as a global could hide a builtin such as max."""
    if name == NAME:
        return solve
    raise AttributeError(f"module {__name__!r} has no {name!r}; its function is {NAME}, or solve")

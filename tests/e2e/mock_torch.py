"""As much of PyTorch as an exported module uses, with host memory for a GPU's."""

import contextlib
import ctypes
import math
import struct
from types import SimpleNamespace
from typing import NamedTuple


class dtype(NamedTuple):
    name: str
    code: str

    def __str__(self):
        return f"torch.{self.name}"


class device(NamedTuple):
    type: str
    index: int

    def __str__(self):
        return f"{self.type}:{self.index}"


float16, float32, float64 = dtype("float16", "e"), dtype("float32", "f"), dtype("float64", "d")
int8, int32, int64 = dtype("int8", "b"), dtype("int32", "i"), dtype("int64", "q")
strided = "strided"
FIRST_GPU = device("cuda", 0)


class Tensor:
    def __init__(self, shape, dtype=float32, device=FIRST_GPU, offset=0, contiguous=True,
                 requires_grad=False, layout=strided):
        self.shape, self.dtype, self.device, self.layout = tuple(shape), dtype, device, layout
        self.contiguous, self.requires_grad = contiguous, requires_grad
        self.is_cuda = device.type == "cuda"
        self.version = 0
        self.format = struct.Struct(f"<{self.numel()}{dtype.code}")

        # Vast shapes are only looked at. The rest start as rubbish, as torch.empty's do.
        self.memory = ctypes.create_string_buffer(b"\x55" * (min(self.format.size, 1 << 20) + 512))
        self.start = -ctypes.addressof(self.memory) % 256 + offset

    def data_ptr(self):
        return ctypes.addressof(self.memory) + self.start

    def numel(self):
        return math.prod(self.shape)

    def element_size(self):
        return struct.calcsize(self.dtype.code)

    def is_contiguous(self):
        return self.contiguous

    def is_inference(self):
        return False

    def assign(self, values):
        self.format.pack_into(self.memory, self.start, *values)
        return self

    def fill_(self, value):
        self.assign([value] * self.numel())

    def values(self):
        return list(self.format.unpack_from(self.memory, self.start))


empty = Tensor


def is_grad_enabled():
    return True


def _increment_version(tensor):
    tensor.version += 1


stream = SimpleNamespace(cuda_stream=0)
autograd = SimpleNamespace(graph=SimpleNamespace(increment_version=_increment_version))
cuda = SimpleNamespace(current_stream=lambda index: stream, current_device=lambda: 0,
                       device=lambda index: contextlib.nullcontext(),
                       get_device_capability=lambda index: (9, 0))

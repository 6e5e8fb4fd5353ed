"""A pytest plugin that gives a process a stand-in GPU: `pytest -p stand_in_gpu gpu_scenarios.py`.

The CPU does all the arithmetic. But a tensor or an array can be marked as being on "cuda:0", and is
then refused wherever CUDA or cupy would refuse it. There is also a second random generator, half
precision under autocast, and TF32 in an LSTM. Kernels, streams, memory and forking are not shown.

It cannot be undone, and must come before thinc is imported, so it needs a process of its own.
"""

import sys
from contextlib import nullcontext
from functools import partial
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from unittest.mock import MagicMock

import numpy
import torch
from numpy.lib.mixins import NDArrayOperatorsMixin
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map_only

GPU, CPU = torch.device("cuda:0"), torch.device("cpu")
GPU_ATTRIBUTES = {"device": GPU, "is_cuda": True, "is_cpu": False}
ACROSS_DEVICES = {"copy_", "__set__", "_has_compatible_shallow_copy_type", "_parse_to"}
INDEXING = {"__getitem__", "__setitem__"}
RANDOM = {"rand", "randn", "randint", "normal_", "uniform_", "random_"}

generator = {"seed": 0, "draws": 0}  # the state of the GPU's random generator


def tensors_in(value):
    return [leaf for leaf in tree_leaves(value) if isinstance(leaf, torch.Tensor)]


def is_marked(tensor):
    """The mark is on the storage, so that views, `.data` and `detach` keep it."""
    return hasattr(tensor.untyped_storage(), "on_gpu")


def marked(value):
    for tensor in tensors_in(value):
        tensor.untyped_storage().on_gpu = True
    return value


def placed(tensor, device):
    """Return a tensor on the device: this one if it is there, or else a copy."""
    if is_marked(tensor) == (device.type == "cuda"):
        return tensor
    return marked(tensor.clone()) if device.type == "cuda" else tensor.clone()


class Cuda(TorchFunctionMode):
    """Sees each call of torch, and applies CUDA's rules to the marked tensors."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, kwargs or {}
        if name in ACROSS_DEVICES:
            return function(*args, **kwargs)
        if name == "cpu":
            return placed(args[0], CPU)
        if name == "to":
            return self.convert(*args, **kwargs)
        if kwargs.get("device") is not None:
            device = torch.device(kwargs["device"])
            generator["draws"] += name in RANDOM and device.type == "cuda"
            if device.type == "cuda":
                kwargs = kwargs | {"device": CPU}
            return placed(function(*args, **kwargs), device)
        tensors = tensors_in((args, kwargs))
        if not any(map(is_marked, tensors)):
            return function(*args, **kwargs)
        if name == "__get__" and function.__self__.__name__ in GPU_ATTRIBUTES:
            return GPU_ATTRIBUTES[function.__self__.__name__]
        self.check(name, tensors)
        generator["draws"] += name in RANDOM
        if name == "lstm" and args[0].dtype == torch.float32 and torch.backends.cudnn.allow_tf32:
            args = (args[0].half().float(), *args[1:])  # float16 has as many digits as TF32
        return marked(function(*args, **kwargs))

    @staticmethod
    def convert(tensor, *args, **kwargs):
        """Do what `Tensor.to` does."""
        device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs)
        if device is None or tensors_in(args):
            device = GPU if is_marked(tensors_in((args, tensor))[0]) else CPU
        converted = tensor.to(dtype or tensor.dtype)
        return placed(marked(converted) if is_marked(tensor) else converted, device)

    @staticmethod
    def check(name, tensors):
        """Raise CUDA's error for a call that has a tensor on the GPU, if there is one to raise."""
        if name in ("numpy", "__array__"):
            raise TypeError("can't convert cuda:0 device type tensor to numpy")
        is_in_place = name in INDEXING or (name.endswith("_") and not name.endswith("__"))
        if is_in_place and not is_marked(tensors[0]):
            raise RuntimeError(f"{name}: Expected all tensors to be on the same device")
        # Indices and scalars may stay on the CPU.
        if name not in INDEXING and any(t.dim() and not is_marked(t) for t in tensors):
            raise RuntimeError(f"{name}: Expected all tensors to be on the same device")


class CupyArray(NDArrayOperatorsMixin):
    """Holds a NumPy array, and like cupy's arrays neither becomes one nor computes with one."""

    def __init__(self, values):
        self._values = values

    @property
    def __cuda_array_interface__(self):
        return self._values.__array_interface__

    def get(self):
        return self._values.copy()

    def __array__(self, *_, **__):
        raise TypeError("Implicit conversion to a NumPy array is not allowed")

    def __array_ufunc__(self, ufunc, method, *inputs, **kwargs):
        if any(isinstance(operand, numpy.ndarray) for operand in inputs):
            raise TypeError("Unsupported type <class 'numpy.ndarray'>")
        return for_cupy(getattr(ufunc, method))(*inputs, **kwargs)

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(self._values, name)
        return for_cupy(value) if callable(value) else as_cupy(value)

    def __getitem__(self, index):
        return for_cupy(self._values.__getitem__)(index)

    def __setitem__(self, index, value):
        for_cupy(self._values.__setitem__)(index, value)

    def __len__(self):
        return len(self._values)

    def __float__(self):
        return float(self._values)


def as_cupy(value):
    is_array = isinstance(value, numpy.ndarray | numpy.generic)
    return CupyArray(numpy.asarray(value)) if is_array else value


def for_cupy(function):
    """Make a NumPy function take and return `CupyArray`s."""

    def call(*args, **kwargs):
        args, kwargs = tree_map_only(CupyArray, lambda array: array._values, (args, kwargs))
        return as_cupy(function(*args, **kwargs))

    return call


def install_cupy():
    """Make `import cupy` give what thinc and spaCy use of it, and let torch share its arrays."""
    cupy = module_from_spec(ModuleSpec("cupy", None))
    cupy.__version__, cupy.ndarray = "14.0.0", CupyArray
    for name in ("array", "asarray", "ascontiguousarray", "empty", "load", "save", "zeros"):
        setattr(cupy, name, for_cupy(getattr(numpy, name)))
    for name in ("cublas", "cuda", "random", "ElementwiseKernel", "RawModule", "ReductionKernel"):
        setattr(cupy, name, MagicMock())
    cupy.get_array_module = lambda array: cupy if isinstance(array, CupyArray) else numpy
    sys.modules.update({"cupy": cupy, "cupy.cublas": cupy.cublas, "cupyx": MagicMock()})

    from_dlpack = torch.from_dlpack

    def shared_with_torch(array):
        if isinstance(array, CupyArray):
            return marked(from_dlpack(array._values))
        return from_dlpack(array)

    cupy.from_dlpack = lambda capsule: CupyArray(from_dlpack(capsule).numpy())
    torch.from_dlpack = shared_with_torch


def install_cuda():
    """Make torch report one GPU, whose autocast is the CPU's."""
    torch.cuda.is_available = lambda: True
    torch.cuda.current_device = lambda: 0
    torch.cuda.is_bf16_supported = lambda **_: True
    torch.cuda.is_current_stream_capturing = lambda: False
    torch.cuda.manual_seed_all = lambda seed: generator.update(seed=seed, draws=0)
    torch.cuda.get_rng_state = lambda: torch.tensor(list(generator.values()))
    torch.backends.cudnn.is_acceptable = lambda tensor: False

    class Autocast(torch.autocast):
        def __init__(self, device_type, *args, **kwargs):
            super().__init__("cpu", *args, **kwargs)

    is_enabled, dtype = torch.is_autocast_enabled, torch.get_autocast_dtype
    torch.autocast = Autocast
    torch.is_autocast_enabled = lambda *_: is_enabled("cpu")
    torch.get_autocast_dtype = lambda _: dtype("cpu")


def pytest_configure():
    install_cupy()


def pytest_collection_finish():
    """Start the stand-in after the imports, since some libraries would call the real driver."""
    import torch._dynamo  # noqa: F401

    from spacy_rst.ml.parser import span_reader

    install_cuda()
    # A mode is off during `backward`, which is when this network's activations are recomputed.
    contexts = {"context_fn": lambda: (nullcontext(), Cuda())}
    span_reader.checkpoint = partial(span_reader.checkpoint, **contexts)
    Cuda().__enter__()

"""A second device for torch, written in Python, that refuses what a GPU refuses.

Its tensors hold CPU tensors, so its numbers are the CPU's. As a pytest plug-in it stands in for the GPU:

    python -m pytest -p tests.support.pretend_device -m gpu

Torch cannot forget a device, so this needs a process of its own.
"""

import os
import traceback
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field

import torch
from accelerate import PartialState
from torch.utils import backend_registration
from transformers import training_args

from workbench.training import devices

aten = torch.ops.aten
NAME = "pretend"

_INDEXING = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}
# Their result, or its size, has to reach the host before it can go on.
_READING = {
    *(aten._local_scalar_dense, aten.equal, aten.nonzero, aten.masked_select, aten.bincount),
    *(aten._unique2, aten.unique_dim, aten.unique_consecutive),
}


@dataclass
class State:
    kind: str = "mps"
    """As cuda it has bf16. As mps it also refuses float64, so what passes there passes in both."""
    wrong: dict = field(default_factory=dict)
    """For some operators, a function that spoils the result."""
    reads: Counter | None = None

    @contextmanager
    def counting_reads(self):
        """Counts the times that the host waits for a result, by the line of the project that asks for it."""
        self.reads = Counter()
        try:
            yield self.reads
        finally:
            self.reads = None


state = State()


def _note_read():
    if state.reads is not None:
        frames = (f"{frame.f_code.co_filename}:{line}" for frame, line in traceback.walk_stack(None))
        state.reads[next((each for each in frames if f"{os.sep}workbench{os.sep}" in each), "")] += 1


class PretendTensor(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, held):
        if held.dtype == torch.float64 and state.kind == "mps":
            raise TypeError("Cannot convert a tensor to float64, as MPS does not support it.")
        tensor = torch.Tensor._make_wrapper_subclass(
            cls, held.shape, held.stride(), held.storage_offset(), dtype=held.dtype, device=DEVICE
        )
        tensor.held = held
        return tensor

    @classmethod
    def __torch_dispatch__(cls, operator, types, args=(), kwargs=None):
        return _run(operator, args, kwargs or {})

    @property
    def data(self):
        return self.detach()

    @data.setter
    def data(self, other):
        torch._C.TensorBase.data.__set__(self, other)
        self.held = other.held

    def numpy(self, *, force=False):
        if not force:
            raise TypeError(f"can't convert {DEVICE} device type tensor to numpy. Use Tensor.cpu() first.")
        return self.detach().cpu().numpy()

    def tolist(self):
        _note_read()
        return self.held.tolist()

    def untyped_storage(self):
        return self.held.untyped_storage()

    def data_ptr(self):
        return self.held.data_ptr()

    def __deepcopy__(self, memo):
        copy = PretendTensor(self.held.clone()).requires_grad_(self.requires_grad)
        vars(copy).update({name: value for name, value in vars(self).items() if name != "held"})
        return copy

    def __repr__(self):
        return f"{NAME}({self.held!r})"


def _run(operator, args, kwargs):
    packet, given, on_cpu = operator.overloadpacket, {}, []

    def unwrap(value):
        if isinstance(value, PretendTensor):
            given[id(value.held)] = value
            return value.held
        if isinstance(value, list | tuple):
            return [unwrap(each) for each in value]
        if isinstance(value, torch.Tensor):
            on_cpu.append(value)
        elif isinstance(value, torch.Generator):
            raise RuntimeError(f"Expected a '{NAME}' device type for generator but found 'cpu'")
        return torch.device("cpu") if isinstance(value, torch.device) else value

    def wrap(value):
        if isinstance(value, list | tuple):
            return type(value)(map(wrap, value))
        if not isinstance(value, torch.Tensor):
            return value
        if (tensor := given.get(id(value))) is None or not operator._schema.is_mutable:
            return PretendTensor(value)
        if (tensor.shape, tensor.stride()) != (value.shape, value.stride()):
            tensor.data = PretendTensor(value)
        return tensor

    if (target := kwargs.get("device")) is not None and target.type == "meta":
        return operator(*unwrap(args), **kwargs)
    plain_args, plain_kwargs = unwrap(args), {name: unwrap(value) for name, value in kwargs.items()}
    leaves = (target is not None and target.type == "cpu") or (packet is aten.copy_ and args[0].is_cpu)
    if on_cpu and packet is not aten.copy_:
        _refuse_mixing(operator, args, on_cpu)
    if packet in _READING or _has_mask(operator, args) or (leaves and packet in (aten._to_copy, aten.copy_)):
        _note_read()
    result = operator(*plain_args, **plain_kwargs)
    if spoil := state.wrong.get(packet):
        result = spoil(result)
    return result if leaves else wrap(result)


def _refuse_mixing(operator, args, on_cpu):
    """As on CUDA, the CPU may give a single number, or the indices into a tensor of the device."""
    is_indexing = operator.overloadpacket in _INDEXING
    indices = args[1] if is_indexing else ()
    has_to_be_there = is_indexing or operator._schema.is_mutable
    for tensor in on_cpu:
        is_allowed = tensor.dim() == 0 or any(tensor is index for index in indices)
        if not is_allowed or (has_to_be_there and tensor is args[0]):
            raise RuntimeError(
                f"Expected all tensors to be on the same device, but {operator} found {DEVICE} and cpu"
            )


def _has_mask(operator, args):
    """Indexing by a mask on the device needs the count of its true places."""
    indices = args[1] if operator.overloadpacket in _INDEXING else ()
    return any(isinstance(index, PretendTensor) and index.dtype == torch.bool for index in indices)


def _copy_from(source, target, non_blocking=False):
    """`torch.tensor(..., device=...)` comes this way, past `__torch_dispatch__`."""
    getattr(target, "held", target).copy_(getattr(source, "held", source))
    return target


def _lstm_cell(from_input, from_hidden, cell, input_bias=None, hidden_bias=None):
    """Torch has this kernel only for GPUs."""
    gates = from_input + from_hidden + (0 if input_bias is None else input_bias + hidden_bias)
    entering, kept, new, shown = gates.chunk(4, dim=-1)
    cell = kept.sigmoid() * cell + entering.sigmoid() * new.tanh()
    return shown.sigmoid() * cell.tanh(), cell, gates


def _autocast(operator):
    def cast(value):
        is_real = isinstance(value, torch.Tensor) and value.is_floating_point()
        return value.to(torch.get_autocast_dtype(NAME)) if is_real else value

    def kernel(*args, **kwargs):
        with torch._C._ExcludeDispatchKeyGuard(torch.DispatchKeySet(torch.DispatchKey.AutocastPrivateUse1)):
            return operator(*map(cast, args), **{name: cast(value) for name, value in kwargs.items()})

    return kernel


def _swap_if_moved(old, new, swap=torch.utils.swap_tensors):
    """`Module.to` also swaps a weight that stays as it is, and that fails once a graph refers to it."""
    if (old.device, old.dtype, old.data_ptr()) != (new.device, new.dtype, new.data_ptr()):
        swap(old, new)


class _Module(backend_registration._DummyBackendModule):
    """What libraries look for in `torch.pretend`. It draws from the CPU's global generator."""

    def get_amp_supported_dtype(self):
        return [torch.bfloat16, torch.float16]

    def get_rng_state(self, device=None):
        return torch.get_rng_state()

    def set_rng_state(self, new_state, device=None):
        torch.set_rng_state(new_state)

    @contextmanager
    def device(self, device):
        yield

    def empty_cache(self):
        pass


backend_registration._setup_privateuseone_for_python_backend(NAME, _Module())
DEVICE = torch.device(NAME, 0)
_operators, _fallbacks = torch.library.Library("aten", "IMPL"), torch.library.Library("_", "IMPL")
for _factory in (aten.empty.memory_format, aten.empty_strided.default):
    _operators.impl(_factory, lambda *args, made=_factory, **kwargs: _run(made, args, kwargs), "PrivateUse1")
_operators.impl("_copy_from", _copy_from, "PrivateUse1")
_operators.impl("_thnn_fused_lstm_cell", _lstm_cell, "AutogradPrivateUse1")
_fallbacks.fallback(torch.library.fallthrough_kernel, "AutocastPrivateUse1")
for _product in (aten.linear, aten.matmul, aten.addmm, aten.scaled_dot_product_attention):
    _operators.impl(_product.default, _autocast(_product.default), "AutocastPrivateUse1")
torch.__future__.set_swap_module_params_on_conversion(True)  # Or `Module.to` would untie shared weights.
torch.utils.swap_tensors = _swap_if_moved
torch.autograd.set_multithreading_enabled(False)
torch.accelerator.empty_cache = lambda: None
torch.backends.mkldnn.enabled = False  # It compiles a kernel for each new shape, which outlasts a tiny run.


def _start_accelerate(self, cpu=False, start=PartialState.__init__, **options):
    """The variable would otherwise move a run on the CPU too."""
    if not self._shared_state:
        os.environ["ACCELERATE_TORCH_DEVICE"] = "cpu" if cpu else str(DEVICE)
    start(self, cpu, **options)


PartialState.__init__ = _start_accelerate
training_args.is_torch_bf16_gpu_available = lambda: state.kind == "cuda"


class PretendDevice(devices.Device):
    """Settings name it as cuda:0 or mps."""

    label, torch = "Pretend GPU", DEVICE

    @property
    def fast_precision(self):
        return "bf16" if self.kind == "cuda" else "fp32"

    def memory_used(self):
        return 2**20

    def memory_total(self):
        return 2**33


def _available_devices():
    return [PretendDevice("cuda:0" if state.kind == "cuda" else "mps"), devices.Device("cpu")]


devices.available_devices = _available_devices


def pytest_runtest_setup(item):
    """It is MPS, unless the test's mark is `gpu(kind="cuda")`."""
    state.kind, state.wrong = item.get_closest_marker("gpu").kwargs.get("kind", "mps"), {}


def pytest_configure(config):
    config.pretend_device = state

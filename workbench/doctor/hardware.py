"""The checks of the driver, and of arithmetic and memory. Each gives whether it passed, and what it found."""

import torch
from torch import Tensor
from torch.nn import functional

from workbench.jobs.queue.machine import free_memory
from workbench.system.installation import repair_command
from workbench.system.translation import joined, tr
from workbench.training.devices import Device, available_devices
from workbench.training.drivers import ask_nvidia, why_no_gpu

_FORMATS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
# Several times what rounding gives. In fp32, that leaves room for a GPU that convolves in TF32.
_MOST_ERROR = {"fp32": 3e-3, "bf16": 5e-2, "fp16": 1e-2}
_FEWEST_FREE_BYTES = 2**30
_NUMBERS_WRITTEN = 2**24


def check_driver(device_name: str) -> tuple[bool, str]:
    nvidia, has_gpu = ask_nvidia(), len(available_devices()) > 1
    found = [
        f"PyTorch {torch.__version__}" + (f", CUDA {torch.version.cuda}." if torch.version.cuda else ".")
    ]
    if nvidia.cards:
        names = ", ".join(dict.fromkeys(card.name for card in nvidia.cards))
        found.append(
            tr("NVIDIA's driver {driver}, with {cards}.", driver=nvidia.cards[0].driver, cards=names)
        )
    if not has_gpu:
        found.append(why_no_gpu() or tr("This machine has no GPU, so it needs no driver."))
    # An AMD GPU is only mentioned, since most are built into the processor and cannot train.
    is_wasted = not has_gpu and bool(nvidia.cards or nvidia.error)
    return not is_wasted or device_name == "cpu", joined(" ", found)


def check_device(device: Device) -> tuple[bool, str]:
    if torch.arange(5, device=device.torch).sum().item() != 10:
        return False, joined(" ", (tr("{device} cannot add.", device=device.label), cure_for(device)))
    return True, tr("The checks below run on {device}.", device=device.label)


def check_precision(device: Device) -> tuple[bool, str]:
    exact = _layers(torch.device("cpu"), torch.float64)
    errors = {
        name: max(
            ((ours - theirs).norm() / theirs.norm()).nan_to_num(torch.inf).item()
            for ours, theirs in zip(_layers(device.torch, _FORMATS[name]), exact, strict=True)
        )
        for name in dict.fromkeys(("fp32", device.fast_precision))
    }
    listed = ", ".join(f"{name} {error:.0e}" for name, error in errors.items())
    found = tr("The relative errors of a layer and its gradients are: {errors}.", errors=listed)
    wrong = [name for name, error in errors.items() if error > _MOST_ERROR[name]]
    if not wrong:
        verdict = tr("Language models train in {precision}.", precision=device.fast_precision)
    elif "fp32" in wrong:
        verdict = joined(" ", (tr("That is too much."), cure_for(device)))
    else:
        verdict = tr("That is too much for {precision}. Set training.precision to fp32.", precision=wrong[0])
    return not wrong, joined(" ", (found, verdict))


def _layers(device: torch.device, dtype: torch.dtype) -> list[Tensor]:
    """The output and the gradients of a convolution, a matrix product and attention, in turn."""
    generator = torch.Generator().manual_seed(0)
    images, filters, weights = (
        (scale * torch.randn(shape, generator=generator)).to(device, dtype).requires_grad_()
        for shape, scale in (((2, 4, 18, 66), 1), ((4, 4, 3, 3), 1 / 6), ((64, 64), 1 / 8))
    )
    states = functional.conv2d(images, filters).tanh()
    output = functional.scaled_dot_product_attention(states @ weights, states, states, is_causal=True)
    output.square().sum().backward()
    results = (output.detach(), filters.grad, weights.grad)
    return [each.cpu().double() for each in results if each is not None]


def check_memory(device: Device) -> tuple[bool, str]:
    total = device.memory_total()
    free = torch.cuda.mem_get_info(device.torch)[0] if device.torch.type == "cuda" else free_memory()
    found = tr("{free:,.1f} of {total:,.1f} GB are free.", free=min(free, total) / 2**30, total=total / 2**30)
    if free < _FEWEST_FREE_BYTES:
        cure = tr("Close other programs that use the device's memory, or choose another device.")
        return False, joined(" ", (found, cure))
    written = torch.arange(_NUMBERS_WRITTEN, dtype=torch.int32)
    if not written.to(device.torch).clone().cpu().equal(written):
        return False, joined(" ", (tr("What was written to it came back changed."), cure_for(device)))
    return True, found


def cure_for(device: Device) -> str:
    """For a device that gives wrong numbers."""
    if device.kind == "mps":
        return tr("Update macOS. Until then, set training.device to cpu.")
    if device.kind == "cpu":
        return tr("Close RL Workbench, and run: {command}", command=repair_command())
    return tr("Update the GPU's driver, and undo any overclocking. Until then, set training.device to cpu.")

"""The processor or GPU that a model runs on, and its memory."""

import platform
import re
from contextlib import suppress
from pathlib import Path

import torch

# A generous guess at what a second of padded audio costs. Running out of memory corrects it.
_GPU_BYTES_PER_SECOND = 8 << 20


class Cpu:
    kind = "cpu"
    max_clips = 32

    def __init__(self) -> None:
        abilities = torch.cpu.get_capabilities()
        self.has_bfloat16 = bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))
        self.name = (
            f"{abilities.get('cpu_name') or platform.machine()} (CPU, {torch.get_num_threads()} threads)"
        )

    def batch_seconds(self) -> float:
        return 160

    def used_bytes(self) -> int:
        return _resident("VmRSS") or 0

    def reset_peak(self) -> None:
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")

    def peak_bytes(self) -> int | None:
        return _resident("VmHWM")


class Gpu:
    kind = "cuda"
    max_clips = 256

    def __init__(self, memory_gb: float | None) -> None:
        self.has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        self.name = torch.cuda.get_device_name()
        free, total = torch.cuda.mem_get_info()
        self.budget_bytes = min(free, memory_gb * 1e9) if memory_gb else free
        torch.cuda.set_per_process_memory_fraction(self.budget_bytes / total)

    def batch_seconds(self) -> float:
        return (self.budget_bytes - self.used_bytes()) / _GPU_BYTES_PER_SECOND

    def used_bytes(self) -> int:
        return torch.cuda.memory_allocated()

    def reset_peak(self) -> None:
        torch.cuda.reset_peak_memory_stats()

    def peak_bytes(self) -> int | None:
        return torch.cuda.max_memory_allocated()


Device = Cpu | Gpu


def choose(kind: str | None, memory_gb: float | None) -> Device:
    return Gpu(memory_gb) if kind == "cuda" or (kind is None and torch.cuda.is_available()) else Cpu()


def _resident(field: str) -> int | None:
    """Read this process's memory, on systems that tell it."""
    status = Path("/proc/self/status")
    found = status.exists() and re.search(rf"{field}:\s+(\d+) kB", status.read_text())
    return int(found[1]) * 1024 if found else None

"""How this machine runs models. docs/evaluation.md describes each variable."""

from pathlib import Path
from typing import Literal

from pydantic import PositiveFloat, PositiveInt

from karawan.core.settings import EnvironmentSettings, Folder


class ModelSettings(EnvironmentSettings):
    models_dir: Folder | None = None
    model_device: Literal["cpu", "cuda"] | None = None
    model_precision: Literal["float32", "float16", "bfloat16"] | None = None
    model_batch_size: PositiveInt | None = None
    gpu_memory_gb: PositiveFloat | None = None
    nemo_python: Path | None = None
    speechbrain_python: Path | None = None

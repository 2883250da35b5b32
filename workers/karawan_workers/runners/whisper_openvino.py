"""Whisper's encoder in OpenVINO, whose bfloat16 kernels run near a processor's peak.

The graph is written straight from the weights. Tracing the model would cost more than a small release
saves, and would need a cache.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

# OpenVINO reports every import through this package, and uses a silent stand-in where it is missing.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402
import openvino.opset13 as ops  # noqa: E402


def compiled(encoder: Any) -> Callable[[torch.Tensor], torch.Tensor]:
    """Return a function from the features of one clip to the encoder's output."""
    config = encoder.config
    features = ops.parameter([1, config.num_mel_bins, 2 * config.max_source_positions], np.float32)
    state = _convolution(encoder.conv2, _convolution(encoder.conv1, features))
    state = ops.transpose(state, [0, 2, 1]) + _constant(encoder.embed_positions.weight)
    for layer in encoder.layers:
        state = state + _attention(layer.self_attn, _norm(layer.self_attn_layer_norm, state))
        inner = ops.gelu(_linear(layer.fc1, _norm(layer.final_layer_norm, state)), "erf")
        state = state + _linear(layer.fc2, inner)
    graph = openvino.Model([_norm(encoder.layer_norm, state)], [features])
    options = {
        "INFERENCE_PRECISION_HINT": "bf16",
        "INFERENCE_NUM_THREADS": torch.get_num_threads(),
        # Pinned threads would fight the web server and the database for the same cores.
        "ENABLE_CPU_PINNING": False,
    }
    request = openvino.Core().compile_model(graph, "CPU", options).create_infer_request()
    return lambda clip: torch.from_numpy(request.infer([clip.numpy()])[0])


def _constant(weights: torch.Tensor) -> Any:
    bits = openvino.Tensor(weights.detach().view(torch.uint16).numpy(), weights.shape, openvino.Type.bf16)
    return ops.convert(openvino.op.Constant(bits), np.float32)


def _convolution(layer: Any, state: Any) -> Any:
    state = ops.convolution(state, _constant(layer.weight), layer.stride, layer.padding, layer.padding, [1])
    return ops.gelu(state + _constant(layer.bias[None, :, None]), "erf")


def _linear(layer: Any, state: Any) -> Any:
    state = ops.matmul(state, _constant(layer.weight), transpose_a=False, transpose_b=True)
    return state if layer.bias is None else state + _constant(layer.bias[None, None])


def _norm(layer: Any, state: Any) -> Any:
    state = ops.mvn(state, [-1], normalize_variance=True, eps=layer.eps, eps_mode="inside_sqrt")
    return state * _constant(layer.weight[None, None]) + _constant(layer.bias[None, None])


def _attention(layer: Any, state: Any) -> Any:
    def by_head(projection: Any) -> Any:
        split = ops.reshape(_linear(projection, state), [0, 0, layer.num_heads, -1], special_zero=True)
        return ops.transpose(split, [0, 2, 1, 3])

    mixed = ops.scaled_dot_product_attention(*map(by_head, (layer.q_proj, layer.k_proj, layer.v_proj)))
    merged = ops.reshape(ops.transpose(mixed, [0, 2, 1, 3]), [0, 0, -1], special_zero=True)
    return _linear(layer.out_proj, merged)

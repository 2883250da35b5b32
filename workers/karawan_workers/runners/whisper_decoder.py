"""Greedy decoding for Whisper. In float32 it writes what transformers' `generate` writes, sooner.

A row leaves the batch when it ends, and cross-attention reads the encoder's output directly: the key and
value projections are applied to the one query instead of to 1,500 frames. So no cache of those is
computed or kept, which for large-v3 is 245 MB a clip.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

# Half precision cannot tell close logits apart, so this many of the best are scored again in float32.
_FINALISTS = 4


def decode(model: Any, encoded: Tensor, prompt: list[int], limits: list[int]) -> list[list[int]]:
    """Return each row's tokens, without the end token. A row that never ended has `limit` of them."""
    decoder, settings = model.get_decoder(), model.generation_config
    heads, width = model.config.decoder_attention_heads, model.config.d_model
    shape = (len(decoder.layers), 2, len(limits), heads, len(prompt) + max(limits), width // heads)
    cache = encoded.new_empty(shape)
    never = torch.tensor(settings.suppress_tokens or [], dtype=torch.long, device=encoded.device)
    banned = torch.cat([never, never.new_tensor(settings.begin_suppress_tokens or [])])
    written: list[list[int]] = [[] for _ in limits]
    rows, latest, position = list(range(len(limits))), [prompt] * len(limits), 0
    while rows:
        tokens = never.new_tensor(latest)
        hidden = _step(decoder, tokens, position, encoded[: len(rows)], cache[:, :, : len(rows)])
        chosen = _best(hidden, model.proj_out.weight, banned).tolist()
        position, banned = position + tokens.shape[1], never
        for slot in reversed(range(len(rows))):
            row, ended = rows[slot], chosen[slot] == model.config.eos_token_id
            if not ended:
                written[row].append(chosen[slot])
            if ended or len(written[row]) == limits[row]:
                # The last row takes the free slot, so the live rows stay one block.
                last = len(rows) - 1
                encoded[slot], rows[slot] = encoded[last], rows[last]
                cache[:, :, slot, :, :position] = cache[:, :, last, :, :position]
                rows.pop()
        latest = [written[row][-1:] for row in rows]
    return written


def _step(decoder: Any, tokens: Tensor, position: int, encoded: Tensor, cache: Tensor) -> Tensor:
    positions = decoder.embed_positions.weight[position : position + tokens.shape[1]]
    state, dtype = decoder.embed_tokens(tokens).float() + positions, encoded.dtype
    for layer, layer_cache in zip(decoder.layers, cache, strict=True):
        state += _look_back(
            layer.self_attn, layer.self_attn_layer_norm(state.to(dtype)), layer_cache, position
        )
        state += _listen(layer.encoder_attn, layer.encoder_attn_layer_norm(state.to(dtype)), encoded)
        state += layer.fc2(layer.activation_fn(layer.fc1(layer.final_layer_norm(state.to(dtype)))))
    norm = decoder.layer_norm
    return torch.layer_norm(state[:, -1], norm.normalized_shape, norm.weight.float(), norm.bias.float())


def _look_back(attention: Any, state: Tensor, cache: Tensor, position: int) -> Tensor:
    def by_head(projection: Any) -> Tensor:
        return projection(state).unflatten(-1, (attention.num_heads, -1)).transpose(1, 2)

    end = position + state.shape[1]
    keys, values = cache[:, :, :, :end]
    keys[:, :, position:], values[:, :, position:] = by_head(attention.k_proj), by_head(attention.v_proj)
    mixed = scaled_dot_product_attention(by_head(attention.q_proj), keys, values, is_causal=position == 0)
    return attention.out_proj(mixed.transpose(1, 2).flatten(2))


def _listen(attention: Any, state: Tensor, encoded: Tensor) -> Tensor:
    heads = (attention.num_heads, attention.head_dim)
    query = attention.q_proj(state).unflatten(-1, heads) * attention.head_dim**-0.5
    query = torch.einsum("bthd,hdw->bthw", query, attention.k_proj.weight.unflatten(0, heads))
    heard = _attend(query.flatten(1, 2).contiguous(), encoded)
    values = torch.einsum(
        "bthw,hdw->bthd", heard.reshape(query.shape), attention.v_proj.weight.unflatten(0, heads)
    )
    return attention.out_proj(values.flatten(2) + attention.v_proj.bias)


def _attend(queries: Tensor, encoded: Tensor) -> Tensor:
    if encoded.is_cuda:
        return scaled_dot_product_attention(queries[:, None], encoded[:, None], encoded[:, None], scale=1)
    # Row by row, a clip's frames are still in the processor's cache for the second product, and this
    # takes a third of the fused kernel's time.
    rows = zip(queries, encoded, strict=True)
    return torch.stack([(frames @ query.T).T.softmax(-1) @ frames for query, frames in rows])


def _best(hidden: Tensor, vocabulary: Tensor, banned: Tensor) -> Tensor:
    logits = torch.nn.functional.linear(hidden.to(vocabulary.dtype), vocabulary)
    finalists = logits.index_fill_(1, banned, -torch.inf).topk(_FINALISTS).indices
    exact = (vocabulary[finalists].float() * hidden[:, None]).sum(-1)
    return finalists.gather(1, exact.argmax(1, keepdim=True))[:, 0]

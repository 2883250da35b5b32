"""Save a tiny model with random weights for each family whose real ones are too large for a test.

It runs in the runners' environment: `python tiny_models.py FOLDER`.
"""

import json
import sys
from pathlib import Path

import tokenizers
import torch
import transformers as hf
from safetensors.torch import save_file

LETTERS = list("ابتثجحخدذرزسشصضطظعغفقكلمنهوي")
SMALL = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
# Large weights, so that what a model writes depends on what it hears.
LOUD = {"initializer_range": 0.5}
WAVES = (
    SMALL | LOUD | {"conv_dim": [16] * 7, "num_conv_pos_embeddings": 16, "num_conv_pos_embedding_groups": 2}
)
TEXT = SMALL | LOUD | {"num_key_value_heads": 2, "head_dim": 16}


def letter_tokenizer(specials=(), kind=hf.TokenizersBackend, **options):
    specials = ["<s>", "<pad>", "</s>", "<unk>", *specials]
    vocabulary = {token: n for n, token in enumerate([*specials, " ", *LETTERS])}
    backend = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [], unk_token="<unk>"))
    backend.decoder = tokenizers.decoders.Fuse()
    backend.add_special_tokens(specials)
    roles = dict(zip(["bos_token", "pad_token", "eos_token", "unk_token"], specials, strict=False))
    return kind(tokenizer_object=backend, **roles, **options)


def ctc_tokenizer(folder, languages=None):
    def vocabulary(letters):
        return {token: n for n, token in enumerate(["<pad>", "<s>", "</s>", "<unk>", "|", *letters])}

    content = (
        {code: vocabulary(letters) for code, letters in languages.items()}
        if languages
        else vocabulary(LETTERS)
    )
    (folder / "vocab.json").write_text(json.dumps(content))
    return hf.Wav2Vec2CTCTokenizer(folder / "vocab.json", target_lang="eng" if languages else None)


def xlsr(folder, norm="layer", kind=hf.Wav2Vec2ForCTC):
    tokenizer = ctc_tokenizer(folder)
    config = hf.Wav2Vec2Config(
        vocab_size=len(tokenizer), feat_extract_norm=norm, do_stable_layer_norm=norm == "layer", **WAVES
    )
    return kind(config), tokenizer, hf.Wav2Vec2FeatureExtractor()


def group_norm(folder):
    return xlsr(folder, "group")


def untuned(folder):
    return xlsr(folder, kind=hf.Wav2Vec2Model)


def mms(folder):
    def build(letters):
        layered = {"feat_extract_norm": "layer", "do_stable_layer_norm": True, "adapter_attn_dim": 4}
        return hf.Wav2Vec2ForCTC(hf.Wav2Vec2Config(vocab_size=5 + len(letters), **layered, **WAVES))

    arabic = {name: weights.data for name, weights in build(LETTERS)._get_adapters().items()}
    save_file(arabic, folder / "adapter.ara.safetensors")
    return build("abc"), ctc_tokenizer(folder, {"eng": "abc", "ara": LETTERS}), hf.Wav2Vec2FeatureExtractor()


def w2v_bert(folder):
    tokenizer = ctc_tokenizer(folder)
    config = hf.Wav2Vec2BertConfig(vocab_size=len(tokenizer), add_adapter=True, **SMALL, **LOUD)
    return hf.Wav2Vec2BertForCTC(config), tokenizer, hf.SeamlessM4TFeatureExtractor()


def omni_ctc(_folder):
    tokenizer = letter_tokenizer(kind=hf.ParakeetTokenizer)
    config = hf.OmniASRCTCConfig(vocab_size=len(tokenizer), audio_config=WAVES, **LOUD)
    return hf.OmniASRForCTC(config), hf.OmniASRCTCProcessor(hf.OmniASRFeatureExtractor(), tokenizer)


def omni_llm(_folder):
    tokenizer = letter_tokenizer(["<extra_id_1>", "<|lang:arb_arab|>"])
    template = "<extra_id_1><|lang:{{ messages[0].content[1].language }}|><s>"
    processor = hf.OmniASRProcessor(hf.OmniASRFeatureExtractor(), tokenizer, template)
    text = TEXT | {"vocab_size": len(tokenizer)}
    config = hf.OmniASRConfig(audio_config=WAVES, text_config=text, audio_token_id=4, **LOUD)
    model = hf.OmniASRForConditionalGeneration(config)
    # A random model would mostly write what decodes to nothing: the special tokens and the space.
    model.generation_config.suppress_tokens = list(range(len(tokenizer) - len(LETTERS)))
    return model, processor


def qwen(_folder):
    named = {"audio_token": "<audio>", "audio_bos_token": "<from>", "audio_eos_token": "<to>"}
    tokenizer = letter_tokenizer([*named.values(), "<asr_text>"], extra_special_tokens=named)
    processor = hf.Qwen3ASRProcessor(
        hf.Qwen3ASRFeatureExtractor(), tokenizer, "<from><audio><to>{{ messages[-1].content[0].text }}"
    )
    audio = {"encoder_layers": 1, "encoder_attention_heads": 2, "encoder_ffn_dim": 32, "d_model": 32}
    config = hf.Qwen3ASRConfig(
        audio_config=audio | LOUD | {"output_dim": 32, "downsample_hidden_size": 8},
        text_config=TEXT | {"vocab_size": len(tokenizer), "tie_word_embeddings": False},
        tie_word_embeddings=False,
        audio_token_id=4,
        pad_token_id=1,
        eos_token_id=[1, 2],
        **LOUD,
    )
    return hf.Qwen3ASRForConditionalGeneration(config), processor


def cohere(_folder):
    tokenizer = letter_tokenizer(["<|ar|>"])
    config = hf.CohereAsrConfig(
        encoder_config=SMALL | LOUD | {"subsampling_conv_channels": 8},
        vocab_size=len(tokenizer),
        **{"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 3},
        **TEXT,
    )
    processor = hf.CohereAsrProcessor(hf.CohereAsrFeatureExtractor(), tokenizer)
    return hf.CohereAsrForConditionalGeneration(config), processor


def seamless(_folder):
    vocabulary = {
        token: n for n, token in enumerate(["<pad>", "<unk>", "<s>", "</s>", "▁", *LETTERS, "__arb__"])
    }
    tokenizer = hf.SeamlessM4TTokenizer(vocab=vocabulary, merges=[], additional_special_tokens=["__arb__"])
    sizes = {
        "decoder_layers": 1,
        "decoder_ffn_dim": 32,
        "decoder_attention_heads": 2,
        "speech_encoder_layers": 1,
    }
    sizes |= {"speech_encoder_attention_heads": 2, "speech_encoder_intermediate_size": 32, "hidden_size": 32}
    model = hf.SeamlessM4Tv2ForSpeechToText(
        hf.SeamlessM4Tv2Config(vocab_size=len(vocabulary), **sizes, **LOUD)
    )
    model.generation_config = hf.GenerationConfig(
        decoder_start_token_id=3,
        eos_token_id=3,
        pad_token_id=0,
        # A random model would mostly write these, which decode to nothing.
        suppress_tokens=[0, 1, 2, 3, vocabulary["__arb__"]],
        text_decoder_lang_to_code_id={"arb": vocabulary["__arb__"]},
    )
    return model, hf.SeamlessM4TProcessor(hf.SeamlessM4TFeatureExtractor(), tokenizer)


if __name__ == "__main__":
    for build in [xlsr, group_norm, untuned, mms, w2v_bert, omni_ctc, omni_llm, qwen, cohere, seamless]:
        torch.manual_seed(0)
        folder = Path(sys.argv[1], build.__name__)
        folder.mkdir(parents=True)
        for part in build(folder):
            part.save_pretrained(folder)

"""Save a tiny random model of NeMo or SpeechBrain, in that toolkit's environment: `TOOLKIT FOLDER`."""

import sys
from pathlib import Path

import sentencepiece
import torch

WORDS = ["صباح", "الخير", "مساء", "النور", "يا", "جماعة"]

SPEECHBRAIN = """
wav2vec2: !new:speechbrain.integrations.huggingface.wav2vec2.Wav2Vec2
  source: {folder}/wav2vec2
  save_path: {folder}/unused
  output_norm: true
head: !new:speechbrain.nnet.linear.Linear
  input_size: 32
  n_neurons: {size}
encoder: !new:speechbrain.nnet.containers.LengthsCapableSequential
  wav2vec2: !ref <wav2vec2>
  head: !ref <head>
tokenizer: !new:sentencepiece.SentencePieceProcessor
decoding_function: !name:speechbrain.decoders.ctc_greedy_decode
  blank_id: 0
modules:
  encoder: !ref <encoder>
pretrainer: !new:speechbrain.utils.parameter_transfer.Pretrainer
  loadables:
    head: !ref <head>
    tokenizer: !ref <tokenizer>
"""


def train_tokenizer(prefix):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([" ".join(WORDS)] * 9),
        model_prefix=str(prefix),
        vocab_size=30,
        hard_vocab_limit=False,
        bos_id=-1,
        eos_id=-1,
    )
    return sentencepiece.SentencePieceProcessor(f"{prefix}.model")


def nemo(folder):
    from nemo.collections.asr.models import EncDecCTCModelBPE, EncDecHybridRNNTCTCBPEModel
    from omegaconf import OmegaConf

    def part(kind, **settings):
        return {"_target_": f"nemo.collections.asr.modules.{kind}", **settings}

    train_tokenizer(folder / "tokenizer")
    (folder / "vocab.txt").write_text("\n".join(WORDS))
    head = part("ConvASRDecoder", feat_in=32, num_classes=-1, vocabulary=[])
    common = {
        "tokenizer": {"dir": str(folder), "type": "bpe"},
        "preprocessor": part("AudioToMelSpectrogramPreprocessor", features=80),
        "encoder": part("ConformerEncoder", feat_in=80, n_layers=1, d_model=32, n_heads=2),
    }
    EncDecCTCModelBPE(OmegaConf.create(common | {"decoder": head})).save_to(str(folder / "ctc.nemo"))
    transducer = {
        "model_defaults": {"enc_hidden": 32, "pred_hidden": 16},
        "decoder": part("RNNTDecoder", prednet={"pred_hidden": 16, "pred_rnn_layers": 1}),
        "joint": part("RNNTJoint", jointnet={"joint_hidden": 16, "activation": "relu"}),
        "decoding": {"strategy": "greedy", "greedy": {"max_symbols": 5}},
        "loss": {"loss_name": "default"},
        "aux_ctc": {"decoder": head, "decoding": {"strategy": "greedy"}},
    }
    EncDecHybridRNNTCTCBPEModel(OmegaConf.create(common | transducer)).save_to(str(folder / "hybrid.nemo"))
    unigrams = "".join(f"-1\t{word}\t-0.1\n" for word in ["<s>", "</s>", "<unk>", *WORDS])
    counts = f"\\data\\\nngram 1={len(WORDS) + 3}\nngram 2=1\n"
    (folder / "lm.arpa").write_text(
        f"{counts}\n\\1-grams:\n{unigrams}\n\\2-grams:\n-0.2\tصباح الخير\n\n\\end\\\n"
    )


def speechbrain(folder):
    from speechbrain.nnet.linear import Linear
    from tiny_models import xlsr

    (folder / "wav2vec2").mkdir()
    for each in xlsr(folder / "wav2vec2"):
        each.save_pretrained(folder / "wav2vec2")
    size = len(train_tokenizer(folder / "tokenizer"))
    (folder / "tokenizer.model").rename(folder / "tokenizer.ckpt")
    torch.save(Linear(size, input_size=32).state_dict(), folder / "head.ckpt")
    (folder / "hyperparams.yaml").write_text(SPEECHBRAIN.format(folder=folder, size=size))


if __name__ == "__main__":
    torch.manual_seed(0)
    {"nemo": nemo, "speechbrain": speechbrain}[sys.argv[1]](Path(sys.argv[2]))

"""The token ids of CLIP, T5 and BERT beside transformers'."""

import json
import shutil
import unicodedata
from pathlib import Path

import pytest
from conftest import ROOT
from huggingface_hub import hf_hub_download
from test_tokenizer import random_texts
from tokenizers.pre_tokenizers import ByteLevel
from transformers import AutoTokenizer, CLIPTokenizer

LENGTH = 77
TEXTS = [
    *(ROOT / "LICENSE").read_text().split("\n\n"),
    *["", " Night, İSTANBUL; it's RAINING… ", "ΟΔΟΣ ﬁsh ５ ▁a▁▁b", "x" * 101],
]


def check(probe, folder, file, theirs):
    # Hugging Face's tables of Unicode are older than ours, so only characters that never changed are drawn.
    old = unicodedata.ucd_3_2_0
    drawn = [t for t in random_texts(old) if all(old.category(c) == unicodedata.category(c) for c in t)]
    texts = TEXTS + drawn
    (folder / "texts.json").write_text(json.dumps(texts))
    ours = json.loads(probe("encoder_tokenizer", file, folder / "texts.json", LENGTH))
    ids = theirs(texts, padding="max_length", truncation=True, max_length=LENGTH).input_ids
    assert len(drawn) > 2000
    assert [ascii(text) for text, a, b in zip(texts, ours, ids, strict=True) if a != b] == []


@pytest.mark.parametrize("model", ["google/flan-t5-small", "sentence-transformers/all-MiniLM-L6-v2"])
def test_published_tokenizers(probe, tmp_path, model):
    check(probe, tmp_path, hf_hub_download(model, "tokenizer.json"), AutoTokenizer.from_pretrained(model))


def write_clip_tokenizer(folder):
    """Writes vocab.json and merges.txt in CLIP's layout, with merges learnt from our licence."""
    letters = sorted(ByteLevel.alphabet())
    marks = ["<|startoftext|>", "<|endoftext|>"]
    blank = CLIPTokenizer({token: i for i, token in enumerate(marks)}, [])
    merges = json.loads(blank.train_new_from_iterator(TEXTS, 900).backend_tokenizer.to_str())["model"][
        "merges"
    ]
    tokens = [
        *letters,
        *(f"{letter}</w>" for letter in letters),
        *dict.fromkeys(map("".join, merges)),
        *marks,
    ]
    Path(folder, "vocab.json").write_text(json.dumps({token: i for i, token in enumerate(tokens)}))
    Path(folder, "merges.txt").write_text("#version: 0.2\n" + "".join(f"{a} {b}\n" for a, b in merges))
    assert len(merges) > 100
    return CLIPTokenizer.from_pretrained(folder)


def test_clip_in_two_files(probe, tmp_path):
    check(probe, tmp_path, tmp_path / "vocab.json", write_clip_tokenizer(tmp_path))


def test_published_clip(probe, tmp_path):
    file = shutil.copy(hf_hub_download("timm/resnet50_clip.openai", "tokenizer.json"), tmp_path)
    check(probe, tmp_path, file, CLIPTokenizer.from_pretrained(tmp_path))

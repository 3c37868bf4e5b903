"""Token ids and chat layouts beside Hugging Face's."""

import json
import random
import unicodedata
from pathlib import Path

import pytest
import trl
from conftest import ROOT
from huggingface_hub import hf_hub_download
from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, pre_tokenizers
from transformers import PreTrainedTokenizerFast

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}DIGITS"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
LLAMA_SPECIALS = ["<|begin_of_text|>", "<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>"]
FRAGMENTS = [
    *[
        "the",
        " night",
        "DON'T",
        "it's",
        "'LL",
        "'ſ",
        "12345",
        "½",
        "٣٤",
        "naïve",
        "e\u0301",
        "\u1100\u1161",
        "雨の夜",
    ],
    *[
        " ",
        "  ",
        "\n",
        "\r\n",
        "\t",
        "\x00",
        "\x04",
        "\x1c",
        "\x85",
        "\xa0",
        "\u180e",
        "\u2028",
        "\u3000",
        "\ufeff",
    ],
    *["👩‍🚒", "...", "<|im_end|>", "<|eot_id|>", "<think>", "</think>", "<thin"],
]


def build(family):
    """SmolLM2's tokenizer, or its vocabulary under the steps of Llama 3's or Qwen3's."""
    definition = json.loads(Path(hf_hub_download(SMOL, "tokenizer.json")).read_text())
    tokenizer = Tokenizer.from_str(json.dumps(definition))
    if family == "smol":
        return tokenizer
    split = Regex(WORDS.replace("DIGITS", "{1,3}" if family == "llama" else ""))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(split, "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    if family == "llama":
        # Without its later merges, many a word of the vocabulary is reached only by ignore_merges.
        merges = [tuple(merge.split(" ")) for merge in definition["model"]["merges"][:20000]]
        tokenizer.model = models.BPE(definition["model"]["vocab"], merges, ignore_merges=True)
        tokenizer.add_special_tokens(LLAMA_SPECIALS)
    else:
        tokenizer.normalizer = normalizers.NFC()
        tokenizer.add_tokens([AddedToken(text, normalized=False) for text in ["<think>", "</think>"]])
    return tokenizer


def random_texts(database):
    rng = random.Random(0)
    assigned = [c for c in map(chr, range(0x20000)) if database.category(c) not in ("Cn", "Cs")]
    pools = [FRAGMENTS, FRAGMENTS, assigned, assigned[:900]]
    return ["".join(rng.choice(rng.choice(pools)) for _ in range(rng.randrange(40))) for _ in range(3000)]


def ours(probe, folder, tokenizer, cases):
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "cases.json").write_text(json.dumps(cases))
    return json.loads(probe("tokenizer", folder / "tokenizer.json", folder / "cases.json"))


@pytest.mark.parametrize("family", ["smol", "llama", "qwen"])
def test_ids_equal_hugging_faces(probe, tmp_path, family):
    tokenizer = build(family)
    tokenizer.encode_special_tokens = True
    texts = [path.read_text() for path in [ROOT / "LICENSE", *sorted(ROOT.glob("src/text/*.cpp"))]]
    texts += ["a" * 50000, " " * 50000 + "x"]
    # Hugging Face composes by older tables than utf8proc's, so newer marks are left out for Qwen3.
    texts += random_texts(unicodedata.ucd_3_2_0 if family == "qwen" else unicodedata)
    for text, result in zip(texts, ours(probe, tmp_path, tokenizer, texts), strict=True):
        ids = tokenizer.encode(text, add_special_tokens=False).ids
        assert result["ids"] == ids, ascii(text)
        assert result["text"] == tokenizer.decode(ids), ascii(text)


@pytest.mark.parametrize(
    ("family", "name"),
    [
        ("smol", None),
        ("llama", "llama3"),
        ("llama", "llama3_1"),
        ("qwen", "qwen3"),
        ("qwen", "qwen3_instruct_2507"),
    ],
)
def test_chats_equal_the_models_templates(probe, tmp_path, family, name):
    if name:
        template = (Path(trl.__file__).parent / "chat_templates" / f"{name}.jinja").read_text()
    else:
        template = json.loads(Path(hf_hub_download(SMOL, "tokenizer_config.json")).read_text())[
            "chat_template"
        ]
    tokenizer = build(family)
    chat = {"system": "Rewrite it.\n\nBe brief.", "user": "3 cars, café.", "answer": "Heavy rain."}
    [result] = ours(probe, tmp_path, tokenizer, [{"template": template, **chat}])

    theirs = PreTrainedTokenizerFast(tokenizer_object=tokenizer, chat_template=template)
    roles = {"system": "system", "user": "user", "answer": "assistant"}
    messages = [{"role": roles[key], "content": text} for key, text in chat.items()]
    options = {"enable_thinking": False, "bos_token": LLAMA_SPECIALS[0], "return_dict": False}
    assert result["prompt"] == theirs.apply_chat_template(messages[:2], add_generation_prompt=True, **options)
    assert result["prompt"] + result["answer"] == theirs.apply_chat_template(messages, **options)

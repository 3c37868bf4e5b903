"""The decoder beside transformers, its adapters beside PEFT, and DPO beside TRL."""

import json

import pytest
import torch
from datasets import Dataset
from peft import LoraConfig, PeftModel, get_peft_model_state_dict
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaConfig, Qwen3Config
from trl import DPOConfig, DPOTrainer

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SIZES = {
    "vocab_size": 49152,
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "initializer_range": 0.2,
}
# In this short context, the four rotations of a head are fast, blended, slow and slow.
SCALED = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
FAMILIES = {
    "llama3": lambda: LlamaConfig(**SIZES),
    "llama3-scaled": lambda: LlamaConfig(**SIZES, rope_parameters=dict(SCALED), tie_word_embeddings=True),
    "qwen3": lambda: Qwen3Config(**SIZES, head_dim=16),
}
PAIRS = [
    {
        "prompt": [{"role": "system", "content": "Vary the scene."}, {"role": "user", "content": caption}],
        "chosen": [{"role": "assistant", "content": chosen}],
        "rejected": [{"role": "assistant", "content": rejected}],
    }
    for caption, chosen, rejected in [
        ("3 cars; bright.", "Heavy rain, two more buses far away.", "Heavy rain."),
        ("1 bus, large, on the left; dim.", "Thick fog over the café", "The same, but a little sunnier."),
        ("3 cars; bright.", "Very dark night.", "Light blur."),
    ]
]


def save_random_model(family, folder):
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(FAMILIES[family]()).eval()
    for name, weight in model.named_parameters():
        if "norm" in name:
            weight.data.uniform_(0.5, 1.5)
    model.save_pretrained(folder, max_shard_size="1MB")
    AutoTokenizer.from_pretrained(SMOL).save_pretrained(folder)
    return model


def write_pairs(folder):
    (folder / "pairs.jsonl").write_text("".join(json.dumps(pair) + "\n" for pair in PAIRS))
    return folder / "pairs.jsonl"


def logits(probe, folder, source, model, adapter=""):
    """Ours and theirs, for chats that share their starts."""
    tokenizer = AutoTokenizer.from_pretrained(SMOL)
    chats = [pair["prompt"] + pair[answer] for pair in PAIRS[:2] for answer in ("chosen", "rejected")]
    ids = tokenizer.apply_chat_template(chats, return_dict=False)
    (folder / "ids.json").write_text(json.dumps(ids))
    probe("language", "logits", source, adapter, folder / "ids.json", folder / "logits.safetensors")
    with torch.no_grad():
        theirs = torch.cat([model(torch.tensor([row])).logits[0] for row in ids])
    return load_file(folder / "logits.safetensors")["logits"], theirs


def test_smollm2_logits(probe, tmp_path):
    model = AutoModelForCausalLM.from_pretrained(SMOL, dtype=torch.float32)
    ours, theirs = logits(probe, tmp_path, SMOL, model)
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)


@pytest.mark.parametrize("family", FAMILIES)
def test_logits_of_random_sharded_models(probe, tmp_path, family):
    model = save_random_model(family, tmp_path / "model")
    assert (tmp_path / "model/model.safetensors.index.json").exists()
    torch.testing.assert_close(*logits(probe, tmp_path, tmp_path / "model", model), atol=1e-4, rtol=0)


def test_peft_loads_our_adapter(blindspot, probe, tmp_path):
    source, adapter = tmp_path / "model", tmp_path / "adapter"
    model = save_random_model("qwen3", source)
    options = ["--model", source, "--free", "--layers", 2, "--learning-rate", 0.01]
    blindspot("tune", "rephraser", "--pairs", write_pairs(tmp_path), "--out", adapter, *options)
    _, bare = logits(probe, tmp_path, source, model)
    ours, theirs = logits(probe, tmp_path, source, PeftModel.from_pretrained(model, adapter), adapter)
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)
    assert (theirs - bare).abs().max() > 0.1


@pytest.mark.parametrize(
    "targets",
    [
        {"target_modules": ["q_proj", "v_proj"]},
        {
            "target_modules": ["k_proj", "o_proj", "gate_proj", "up_proj", "down_proj"],
            "layers_to_transform": [1, 2],
        },
    ],
)
def test_dpo_loss_and_gradients(probe, tmp_path, targets):
    source = tmp_path / "model"
    trainer = DPOTrainer(
        save_random_model("llama3", source),
        args=DPOConfig(tmp_path / "trl", use_cpu=True, bf16=False, report_to=[]),
        train_dataset=Dataset.from_list(PAIRS),
        processing_class=AutoTokenizer.from_pretrained(SMOL),
        peft_config=LoraConfig(r=4, lora_alpha=6, task_type="CAUSAL_LM", **targets),
    )
    model = trainer.model
    for name, weight in model.named_parameters():
        if "lora_B" in name:
            weight.data.normal_(std=0.1)
    model.save_pretrained(tmp_path / "adapter")
    loss = trainer.compute_loss(model, trainer.data_collator(list(trainer.train_dataset)))
    loss.backward()
    gradients = {name: weight.grad for name, weight in model.named_parameters() if weight.requires_grad}

    ours = probe(
        "language", "dpo", source, tmp_path / "adapter", write_pairs(tmp_path), tmp_path / "gradients"
    )
    assert float(ours) == pytest.approx(loss.item(), abs=1e-5)
    torch.testing.assert_close(
        load_file(tmp_path / "gradients/adapter_model.safetensors"),
        get_peft_model_state_dict(model, gradients),
        atol=1e-5,
        rtol=1e-4,
    )

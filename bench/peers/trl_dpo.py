"""One epoch of DPO on pairs.jsonl with TRL, without gradient checkpointing, which would slow it."""

import json
import sys
from pathlib import Path

import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import DPOConfig, DPOTrainer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def main(batch: int, device: str) -> None:
    pairs = [json.loads(line) for line in Path("pairs.jsonl").read_text().splitlines()]
    dtype = torch.float32 if device == "cpu" else torch.bfloat16
    trainer = DPOTrainer(
        AutoModelForCausalLM.from_pretrained(MODEL, dtype=dtype, local_files_only=True),
        args=DPOConfig(
            "trl",
            use_cpu=device == "cpu",
            bf16=device != "cpu",
            gradient_checkpointing=False,
            per_device_train_batch_size=batch,
            num_train_epochs=1,
            learning_rate=5e-6,
            beta=0.1,
            save_strategy="no",
            report_to=[],
        ),
        train_dataset=Dataset.from_list(pairs),
        processing_class=AutoTokenizer.from_pretrained(MODEL, local_files_only=True),
        peft_config=LoraConfig(
            r=32, lora_alpha=16, target_modules=["q_proj", "v_proj"], task_type="CAUSAL_LM"
        ),
    )
    result = trainer.train()
    print(json.dumps({"steps": result.global_step, "loss": result.training_loss}))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])

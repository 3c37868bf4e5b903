"""Samples as many rewrites as rewrites.json holds, each of their mean length, and prints how many.

The model writes freely, so it pays for no grammar, and the adapter is merged into its weights.
"""

import json
import sys
from pathlib import Path

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def main(instruction: str, captions_in_batch: int, device: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left", local_files_only=True)
    dtype = torch.float32 if device == "cpu" else torch.bfloat16
    bare = AutoModelForCausalLM.from_pretrained(MODEL, dtype=dtype, device_map=device, local_files_only=True)
    model = PeftModel.from_pretrained(bare, "warm").merge_and_unload()
    rows = json.loads(Path("rewrites.json").read_text())
    lengths = [len(tokenizer.encode(text)) for row in rows for text in row["rewrites"]]
    length = sum(lengths) // len(lengths)

    written = 0
    for first in range(0, len(rows), captions_in_batch):
        chats = [
            [{"role": "system", "content": instruction}, {"role": "user", "content": row["prompt"]}]
            for row in rows[first : first + captions_in_batch]
        ]
        inputs = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt"
        ).to(device)
        answers = model.generate(
            **inputs,
            do_sample=True,
            num_return_sequences=len(rows[0]["rewrites"]),
            min_new_tokens=length,
            max_new_tokens=length,
        )
        written += len(tokenizer.batch_decode(answers))
    print(written)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3])

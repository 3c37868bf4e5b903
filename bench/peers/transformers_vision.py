"""transformers_vision.py TASK DEVICE MODEL FOLDER [QUESTION]: embeds, labels or captions images."""

import json
import sys
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image


def batches(files: list[Path], size: int) -> Any:
    for first in range(0, len(files), size):
        yield [Image.open(file).convert("RGB") for file in files[first : first + size]]


def embed(device: str, name: str, files: list[Path]) -> Any:
    processor = transformers.AutoImageProcessor.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(name, device_map=device)
    for images in batches(files, 8 if device == "cpu" else 64):
        rows = model(**processor(images, return_tensors="pt", device=device)).pooler_output
        yield from torch.nn.functional.normalize(rows).tolist()


def label(device: str, name: str, files: list[Path]) -> Any:
    """Channels-last, which is faster on a CPU than its default."""
    processor = transformers.AutoImageProcessor.from_pretrained(name)
    model = transformers.DetrForObjectDetection.from_pretrained(name)
    model.to(device, memory_format=torch.channels_last)
    for images in batches(files, 1 if device == "cpu" else 8):
        outputs = model(**processor(images, return_tensors="pt", device=device).to(device))
        found = processor.post_process_object_detection(outputs, 0.5, [image.size[::-1] for image in images])
        for image, one in zip(images, found, strict=True):
            yield one["boxes"].cpu().clamp(torch.zeros(4), torch.tensor(image.size * 2)).tolist()


def caption(device: str, name: str, files: list[Path], question: str) -> Any:
    """Each image is one tile, resized once, as ours is."""
    processor = transformers.AutoProcessor.from_pretrained(name, backend="torchvision")
    dtype = torch.float32 if device == "cpu" else torch.bfloat16
    model = transformers.AutoModelForImageTextToText.from_pretrained(name, dtype=dtype, device_map=device)
    turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": question}]}
    prompt = processor.apply_chat_template([turn], add_generation_prompt=True)
    options = {"do_image_splitting": False, "do_resize": False, "resample": Image.Resampling.BICUBIC}
    for images in batches(files, 16 if device == "cpu" else 128):
        inputs = processor(
            text=[prompt] * len(images), images=[[image] for image in images], return_tensors="pt", **options
        ).to(device, dtype)
        answers = model.generate(**inputs, max_new_tokens=96)[:, inputs.input_ids.shape[1] :]
        yield from processor.batch_decode(answers, skip_special_tokens=True)


def main(task: str, device: str, name: str, folder: str, *more: str) -> None:
    tasks: dict[str, Any] = {"embed": embed, "label": label, "caption": caption}
    with torch.inference_mode():
        print(json.dumps(list(tasks[task](device, name, sorted(Path(folder).iterdir()), *more))))


if __name__ == "__main__":
    main(*sys.argv[1:])

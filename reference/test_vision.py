"""The pretrained networks that look at images and text, beside transformers'."""

import csv
import json

import pytest
import torch
import transformers
from huggingface_hub import hf_hub_download
from PIL import Image
from piq import clip_iqa
from piq.feature_extractors.clip import CLIP
from safetensors.torch import load_file, save_file
from test_encoder_tokenizer import write_clip_tokenizer
from torch.nn.functional import normalize
from torchvision.transforms.functional import pil_to_tensor

DETR = "facebook/detr-resnet-50"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
TINY = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}


@pytest.fixture(autouse=True)
def _no_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def shaken(model):
    """With no bias left at 0 and no gain at 1, so that each of them counts."""
    for parameter in model.parameters():
        parameter.add_(0.1 * torch.randn_like(parameter))
    return model.eval()


@pytest.fixture
def ours(probe, tmp_path):
    def call(task, model, *inputs):
        printed = probe("vision", task, "cpu", model, tmp_path / "out", *inputs)
        return load_file(tmp_path / "out") | {"printed": printed}

    return call


@pytest.fixture
def photos(shared, tmp_path):
    """A wide and a tall one, in a format that every library decodes alike."""
    sources = sorted(shared("data/outpainted/images").iterdir())
    files = [tmp_path / "wide.png", tmp_path / "tall.png"]
    Image.open(sources[0]).crop((0, 150, 511, 490)).save(files[0])
    Image.open(sources[-1]).resize((131, 200)).save(files[1])
    return files


def opened(files):
    return [Image.open(file).convert("RGB") for file in files]


def assert_close(actual, expected, tolerance=1e-4):
    torch.testing.assert_close(actual, expected, atol=tolerance, rtol=tolerance)


@pytest.mark.parametrize(("end", "activation"), [(2, "quick_gelu"), (7, "gelu")])
def test_clip_text(ours, tmp_path, end, activation):
    config = transformers.CLIPTextConfig(**TINY, vocab_size=50, eos_token_id=end, hidden_act=activation)
    model = shaken(transformers.CLIPTextModel(config))
    model.save_pretrained(tmp_path)
    tokens = torch.tensor([[1, 9, 49, 7, 7], [1, 7, 30, 49, 49]])
    save_file({"tokens": tokens}, tmp_path / "tokens")
    result, theirs = ours("clip_text", tmp_path, tmp_path / "tokens"), model(tokens)
    assert_close(result["states"], theirs.last_hidden_state)
    assert_close(result["pooled"], theirs.pooler_output)


def test_clip_images(ours, tmp_path, photos):
    model = shaken(transformers.CLIPModel(transformers.CLIPConfig(text_config=TINY, vision_config=TINY)))
    processor = transformers.CLIPImageProcessor()
    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    theirs = model.get_image_features(**processor(opened(photos), return_tensors="pt")).pooler_output
    assert_close(ours("images", tmp_path, *photos)["rows"], normalize(theirs), 1e-5)


def test_dinov2(ours, photos):
    name = "facebook/dinov2-small"
    inputs = transformers.AutoImageProcessor.from_pretrained(name)(opened(photos), return_tensors="pt")
    theirs = transformers.AutoModel.from_pretrained(name)(**inputs).pooler_output
    assert_close(ours("images", name, *photos)["rows"], normalize(theirs), 1e-5)


def test_minilm(ours):
    texts = ["A bus on a wet street at night, its lamps lit.", "", "rain " * 300, "Un café à Zürich"]
    tokenizer = transformers.AutoTokenizer.from_pretrained(MINILM)
    inputs = tokenizer(texts, padding=True, truncation=True, max_length=256, return_tensors="pt")
    states = transformers.AutoModel.from_pretrained(MINILM)(**inputs).last_hidden_state
    theirs = normalize((states * inputs.attention_mask[..., None]).sum(1))
    assert_close(ours("texts", MINILM, *texts)["rows"], theirs, 1e-5)


@pytest.fixture
def small_detr(tmp_path):
    """The real weights, set to look at images of a quarter the area."""
    folder = tmp_path / "detr"
    size = {"shortest_edge": 400, "longest_edge": 605}
    transformers.AutoImageProcessor.from_pretrained(DETR, size=size).save_pretrained(folder)
    for file in ["config.json", "model.safetensors"]:
        (folder / file).symlink_to(hf_hub_download(DETR, file))
    return folder


def test_detr(ours, photos, small_detr):
    processor = transformers.AutoImageProcessor.from_pretrained(small_detr)
    model = transformers.DetrForObjectDetection.from_pretrained(small_detr)
    for rows, image in zip(ours("detr", small_detr, *photos)["rows"], opened(photos), strict=True):
        theirs = model(**processor(image, return_tensors="pt"))
        assert_close(rows[:, :4], theirs.pred_boxes[0])
        assert_close(rows[:, 4:].softmax(1), theirs.logits[0].softmax(1))
        assert_close(rows[:, 4:], theirs.logits[0], 1e-3)


def smolvlm_inputs(processor, instruction, image):
    turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": instruction}]}
    prompt = processor.apply_chat_template([turn], add_generation_prompt=True)
    options = {"do_image_splitting": False, "do_resize": False, "resample": Image.Resampling.BICUBIC}
    return processor(text=prompt, images=[image], return_tensors="pt", **options)


def test_smolvlm(ours, photos):
    instruction = "What vehicle is this? Answer briefly."
    processor = transformers.AutoProcessor.from_pretrained(SMOLVLM, backend="torchvision")
    model = transformers.AutoModelForImageTextToText.from_pretrained(SMOLVLM, dtype=torch.float32)
    result = ours("caption", SMOLVLM, instruction, *photos)
    for caption, image in zip(json.loads(result["printed"]), opened(photos), strict=True):
        inputs = smolvlm_inputs(processor, instruction, image)
        answer = model.generate(**inputs, max_new_tokens=96)[0, inputs.input_ids.shape[1] :]
        assert caption == processor.decode(answer, skip_special_tokens=True).strip()
    logits, words = model(**inputs).logits[0], inputs.input_ids[0] != model.config.image_token_id
    assert_close(result["logits"][words], logits[words])
    assert_close(result["logits"], logits, 1e-3)


@pytest.fixture
def tiny_clip():
    model = CLIP(24, 64, (1, 2, 1, 1), 32, None, 77, 2000, 128, 2, 2)
    for parameter in model.parameters():
        if parameter.ndim == 1:
            parameter.add_(0.3 * torch.randn_like(parameter))
        elif parameter.ndim == 4:
            torch.nn.init.kaiming_normal_(parameter)
    for name, buffer in model.named_buffers():
        if "running" in name:
            buffer.add_(0.1 * torch.rand_like(buffer))
    return model.eval()


def piq_rater(monkeypatch, model, tokens):
    monkeypatch.setattr(clip_iqa.clip, "load", lambda: model)
    monkeypatch.setattr(clip_iqa, "download_tensor", lambda *_: tokens)
    return clip_iqa.CLIPIQA(data_range=255)


def test_clip_iqa_on_random_weights(ours, monkeypatch, tmp_path, photos, tiny_clip):
    tokenizer = write_clip_tokenizer(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    save_file(tiny_clip.state_dict(), tmp_path / "open_clip_model.safetensors")
    tokens = tokenizer(
        ["Good photo.", "Bad photo."], padding="max_length", max_length=77, return_tensors="pt"
    )
    rater = piq_rater(monkeypatch, tiny_clip, tokens.input_ids)
    theirs = torch.cat([rater(pil_to_tensor(image)[None])[0] for image in opened(photos)])
    assert abs(theirs[0] - theirs[1]) > 1e-3
    assert_close(ours("quality", tmp_path, *photos)["scores"].float(), theirs, 1e-5)


def test_qualiclip_on_random_weights(ours, monkeypatch, tmp_path, photos, tiny_clip):
    """QualiCLIP is CLIP-IQA's formula with stored prompts and a scale of 100, averaged over seven pairs."""
    rater = piq_rater(monkeypatch, tiny_clip, torch.ones(2, 77, dtype=torch.long))
    rater.anchors, rater.logit_scale = normalize(1 + 0.1 * torch.randn(14, 24)), 100
    weights = {f"clip_model.{name}": tensor for name, tensor in tiny_clip.state_dict().items()}
    save_file(weights | {"prompts_features": rater.anchors}, tmp_path / "qualiclip.safetensors")
    theirs = torch.stack([rater(pil_to_tensor(image)[None]).mean() for image in opened(photos)])
    assert abs(theirs[0] - theirs[1]) > 1e-3
    assert_close(ours("quality", tmp_path / "qualiclip.safetensors", *photos)["scores"].float(), theirs, 1e-5)


def test_clip_iqa_gives_the_papers_scores(ours, shared):
    folder = shared("data/outpainted")
    rows = sorted(csv.DictReader((folder / "scores.csv").open()), key=lambda row: float(row["clip_iqa"]))
    rows = [rows[0], rows[-1]]
    result = ours("quality", "clip-iqa", *(folder / "images" / row["file"] for row in rows))
    assert result["scores"].tolist() == pytest.approx([float(row["clip_iqa"]) for row in rows], abs=1e-3)

"""Whole pipelines beside diffusers', from prompt and seed to image, on small random models that it saved."""

import json

import diffusers
import numpy as np
import pytest
import torch
import transformers
from diffusers.models.autoencoders.vae import DiagonalGaussianDistribution
from lycoris import LycorisNetwork, create_lycoris, create_lycoris_from_weights
from peft import LoraConfig, get_peft_model_state_dict
from PIL import Image
from safetensors.torch import load_file, save_file
from test_diffusion_networks import assert_close, randomised, small
from test_encoder_tokenizer import write_clip_tokenizer

WIDTH, HEIGHT = 40, 24
PROMPTS = ["Two buses in thick fog.", "Night"]
NEGATIVE = "a drawing"
SD_NOISE = {"beta_start": 0.00085, "beta_end": 0.012, "beta_schedule": "scaled_linear", "steps_offset": 1}
SCHEDULERS = {
    "pndm": lambda: diffusers.PNDMScheduler(**SD_NOISE, skip_prk_steps=True),
    "ddim": lambda: diffusers.DDIMScheduler(**SD_NOISE, clip_sample=False, set_alpha_to_one=False),
    "ddim-v": lambda: diffusers.DDIMScheduler(
        steps_offset=1, prediction_type="v_prediction", timestep_spacing="trailing", clip_sample=False
    ),
}
QWEN_TEMPLATE = (
    "<|im_start|>user\n{{ messages[0].content }}<|im_end|>\n<|im_start|>assistant\n"
    "{% if enable_thinking is false %}<think>\n\n</think>\n\n{% endif %}"
)


@pytest.fixture(autouse=True)
def mean_latents(monkeypatch):
    """We encode an image to the mean of its latents, where diffusers draws from around it."""
    monkeypatch.setattr(DiagonalGaussianDistribution, "sample", lambda self, generator=None: self.mean)


@pytest.fixture(scope="module")
def clip_tokenizer(tmp_path_factory):
    tokenizer = write_clip_tokenizer(tmp_path_factory.mktemp("tokenizer"))
    tokenizer.model_max_length = 77
    return tokenizer


def clip(tokenizer):
    torch.manual_seed(0)
    sizes = {"hidden_size": 24, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.CLIPTextConfig(vocab_size=len(tokenizer), bos_token_id=0, eos_token_id=2, **sizes)
    return {"tokenizer": tokenizer, "text_encoder": randomised(transformers.CLIPTextModel(config))}


def stable_diffusion(tokenizer, scheduler="pndm", channels=4):
    return diffusers.StableDiffusionPipeline(
        **clip(tokenizer),
        vae=small("vae", scaling_factor=2),
        unet=small("unet", in_channels=channels),
        scheduler=SCHEDULERS[scheduler](),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    )


def flux1(tokenizer, dev=True):
    parts = clip(tokenizer)
    config = transformers.T5Config(d_model=24, d_kv=8, d_ff=32, num_layers=2, feed_forward_proj="gated-gelu")
    return diffusers.FluxPipeline(
        **parts,
        text_encoder_2=randomised(transformers.T5EncoderModel(config)),
        tokenizer_2=transformers.AutoTokenizer.from_pretrained("google/flan-t5-small"),
        vae=small("vae1"),
        transformer=small("flux1", guidance_embeds=dev),
        scheduler=diffusers.FlowMatchEulerDiscreteScheduler(shift=3 if dev else 1, use_dynamic_shifting=dev),
    )


def klein(distilled=True):
    tokenizer = transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    tokenizer.pad_token, tokenizer.chat_template = "<|endoftext|>", QWEN_TEMPLATE
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "intermediate_size": 16, "num_hidden_layers": 28, "head_dim": 8}
    config = transformers.Qwen3Config(
        vocab_size=len(tokenizer),
        num_attention_heads=2,
        num_key_value_heads=1,
        initializer_range=0.15,
        **sizes,
    )
    return diffusers.Flux2KleinPipeline(
        tokenizer=tokenizer,
        text_encoder=randomised(transformers.Qwen3ForCausalLM(config)),
        vae=small("vae2", sample_size=64),
        transformer=small("flux2"),
        scheduler=diffusers.FlowMatchEulerDiscreteScheduler(use_dynamic_shifting=True),
        is_distilled=distilled,
    )


def as_kind(kind, pipeline):
    extra = {key: pipeline.config[key] for key in ("is_distilled",) if key in pipeline.config}
    return getattr(diffusers, kind)(**pipeline.components, **extra)


class Contest:
    """Paints the same two requests with a pipeline, and with our reading of the folder that one saved."""

    def __init__(self, probe, folder, pipeline, steps, guidance, size=(WIDTH, HEIGHT), **options):
        self.probe, self.folder, self.size = probe, folder, size
        self.job = {"model": str(folder / "model"), "steps": steps, "guidance": guidance}
        self.options = {
            "num_inference_steps": steps,
            "guidance_scale": guidance,
            "output_type": "pt",
        } | options
        pipeline.save_pretrained(folder / "model")
        width, height = size
        self.image = Image.fromarray(np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8))
        self.mask = Image.new("L", size, 255)
        self.mask.paste(0, (5, 6, 22, 19))
        self.image.save(folder / "image.png")
        self.mask.save(folder / "mask.png")

    def check(self, pipeline, edit=False, mask=False, strength=None, **job):
        negative = self.options.get("negative_prompt", "")
        ours = {"width": self.size[0], "height": self.size[1]}
        theirs = self.options | ours
        if edit:
            ours["image"], theirs["image"] = str(self.folder / "image.png"), self.image
        if mask:
            ours["mask"], theirs["mask_image"] = str(self.folder / "mask.png"), self.mask
        if strength:
            ours["strength"] = theirs["strength"] = strength
        requests = [
            ours | {"prompt": text, "negative": negative, "seed": i} for i, text in enumerate(PROMPTS)
        ]
        (self.folder / "job").write_text(json.dumps(self.job | job | {"requests": requests}))
        self.probe("painter", self.folder / "job", self.folder / "out")
        painted = load_file(self.folder / "out")
        pipeline.set_progress_bar_config(disable=True)
        for seed, prompt in enumerate(PROMPTS):
            image = pipeline(prompt=prompt, generator=torch.Generator().manual_seed(seed), **theirs).images
            assert ((image > 0) & (image < 1)).float().mean() > 0.5
            assert_close((painted[str(seed)] / 2 + 0.5).clamp(0, 1), image)
        return image


@pytest.mark.parametrize("scheduler", SCHEDULERS)
def test_stable_diffusion(probe, tmp_path, clip_tokenizer, scheduler):
    pipeline = stable_diffusion(clip_tokenizer, scheduler)
    contest = Contest(probe, tmp_path, pipeline, 6, 7.5, negative_prompt=NEGATIVE)
    contest.check(pipeline)
    contest.check(as_kind("StableDiffusionImg2ImgPipeline", pipeline), edit=True, strength=0.6)
    contest.check(as_kind("StableDiffusionInpaintPipeline", pipeline), edit=True, mask=True, strength=0.9)


def test_stable_diffusion_that_was_trained_to_inpaint(probe, tmp_path, clip_tokenizer):
    pipeline = as_kind("StableDiffusionInpaintPipeline", stable_diffusion(clip_tokenizer, "ddim", 9))
    contest = Contest(probe, tmp_path, pipeline, 3, 15, negative_prompt=NEGATIVE)
    # As it is published.
    for file in (tmp_path / "model").glob("*/*.safetensors"):
        file.rename(file.with_suffix(".fp16.safetensors"))
    for strength in 1, 0.7:
        contest.check(pipeline, edit=True, mask=True, strength=strength)


def test_tiny_decoder(probe, tmp_path, clip_tokenizer):
    pipeline = stable_diffusion(clip_tokenizer)
    contest = Contest(probe, tmp_path, pipeline, 2, 1)
    pipeline.vae = small("tiny")
    pipeline.vae.decoder.layers[-1].bias += 0.5
    pipeline.vae.save_pretrained(tmp_path / "tiny")
    contest.check(pipeline, decoder=str(tmp_path / "tiny"))


@pytest.mark.parametrize("dev", [True, False])
def test_flux1(probe, tmp_path, clip_tokenizer, dev):
    pipeline = flux1(clip_tokenizer, dev)
    contest = Contest(probe, tmp_path, pipeline, 4, 3.5, max_sequence_length=512 if dev else 256)
    contest.check(pipeline)
    contest.check(as_kind("FluxImg2ImgPipeline", pipeline), edit=True, strength=0.6)
    contest.check(as_kind("FluxInpaintPipeline", pipeline), edit=True, mask=True, strength=1)


@pytest.mark.parametrize("distilled", [True, False])
def test_klein(probe, tmp_path, distilled):
    pipeline = klein(distilled)
    contest = Contest(probe, tmp_path, pipeline, 3, 4, size=(72, 64))
    contest.check(pipeline)
    contest.check(pipeline, edit=True)
    contest.check(as_kind("Flux2KleinInpaintPipeline", pipeline), edit=True, mask=True, strength=0.6)


def add_lora(model, *targets):
    config = LoraConfig(r=2, lora_alpha=5, target_modules=targets, init_lora_weights=False)
    model.add_adapter(config)
    return get_peft_model_state_dict(model), config.to_dict()


def test_lora_files(probe, tmp_path, clip_tokenizer):
    pipeline = stable_diffusion(clip_tokenizer)
    contest = Contest(probe, tmp_path, pipeline, 2, 1)
    plain = contest.check(pipeline)
    unet, unet_config = add_lora(pipeline.unet, "to_q", "to_out.0", "proj_in", "conv1")
    save_file(
        {f"base_model.model.{key}": up for key, up in unet.items()}, tmp_path / "adapter_model.safetensors"
    )
    (tmp_path / "adapter_config.json").write_text(json.dumps(unet_config, default=list))
    assert (contest.check(pipeline, adapters=[str(tmp_path)]) - plain).abs().max() > 0.01

    text, text_config = add_lora(pipeline.text_encoder, "v_proj", "fc1")
    pipeline.save_lora_weights(
        tmp_path / "diffusers",
        unet,
        text,
        unet_lora_adapter_metadata=unet_config,
        text_encoder_lora_adapter_metadata=text_config,
    )
    contest.check(pipeline, adapters=[str(tmp_path / "diffusers")])

    kohya = {}
    for prefix, tensors in ("lora_unet_", unet), ("lora_te_text_model_", text):
        for key, tensor in tensors.items():
            layer, matrix, _ = key.removeprefix("text_model.").rsplit(".", 2)
            name = prefix + layer.replace(".", "_")
            kohya[f"{name}.lora_{'down' if matrix == 'lora_A' else 'up'}.weight"] = tensor
            kohya[f"{name}.alpha"] = torch.tensor(5.0)
    save_file(kohya, tmp_path / "kohya.safetensors")
    contest.check(pipeline, adapters=[str(tmp_path / "kohya.safetensors")])


@pytest.mark.parametrize("rank", [2, 10000])
def test_lokr_files(probe, tmp_path, clip_tokenizer, rank):
    pipeline = flux1(clip_tokenizer)
    contest = Contest(probe, tmp_path, pipeline, 2, 3.5)
    LycorisNetwork.apply_preset({"target_module": ["FluxAttention", "FeedForward"], "module_algo_map": {}})
    network = create_lycoris(pipeline.transformer, 1, linear_dim=rank, linear_alpha=1, algo="lokr", factor=4)
    network.apply_to()
    for weight in network.parameters():
        weight.data.normal_(0, 0.3)
    network.save_weights(str(tmp_path / "lokr.safetensors"), torch.float32, {})
    contest.check(pipeline, adapters=[str(tmp_path / "lokr.safetensors")])


@pytest.mark.parametrize(("family", "method"), [("klein", "lora"), ("flux1", "lokr"), ("inpainting", "all")])
def test_what_we_tune_loads_in_diffusers(probe, blindspot, tmp_path, clip_tokenizer, family, method):
    for split, count in ("train", 3), ("val", 1), ("test", 1):
        for kind in "images", "labels":
            (tmp_path / "data" / split / kind).mkdir(parents=True)
        for i in range(count):
            pixels = np.random.default_rng([len(split), i]).integers(0, 256, (6, 6 + i, 3), np.uint8)
            Image.fromarray(pixels).resize((60 + 20 * i, 60)).save(tmp_path / f"data/{split}/images/{i}.png")
            (tmp_path / f"data/{split}/labels/{i}.txt").write_text("0 0.5 0.5 0.4 0.4\n")
    edit = {}
    if family == "inpainting":
        pipeline = as_kind("StableDiffusionInpaintPipeline", stable_diffusion(clip_tokenizer, "ddim", 9))
        edit = {"edit": True, "mask": True}
    else:
        pipeline = klein() if family == "klein" else flux1(clip_tokenizer)
    contest = Contest(probe, tmp_path, pipeline, 2, 1)
    plain = contest.check(pipeline, **edit)

    out = tmp_path / "tuned"
    options = (
        "--method",
        method,
        "--steps",
        3,
        "--batch",
        2,
        "--learning-rate",
        0.01,
        "--threads",
        1,
        "--json",
    )
    summary = blindspot(
        "tune", "generator", tmp_path / "data", "--generator", tmp_path / "model", "--out", out, *options
    )
    assert summary["images"] == 3
    if method == "lora":
        pipeline.load_lora_weights(out)
    elif method == "lokr":
        file = str(out / "pytorch_lora_weights.safetensors")
        create_lycoris_from_weights(1, file, pipeline.transformer)[0].merge_to()
    else:
        pipeline.unet = diffusers.UNet2DConditionModel.from_pretrained(out / "unet")
    assert (contest.check(pipeline, model=str(out), **edit) - plain).abs().max() > 0.01

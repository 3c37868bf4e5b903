"""The networks of diffusion beside diffusers and transformers, and their tuning beside PEFT and LyCORIS."""

import json
from pathlib import Path

import diffusers
import pytest
import torch
import transformers
from conftest import ROOT
from huggingface_hub import hf_hub_download
from lycoris import LycorisNetwork, create_lycoris
from peft import LoraConfig
from prodigyopt import Prodigy
from safetensors.torch import load_file, save_file


def vae_blocks(*widths):
    return {
        "block_out_channels": widths,
        "down_block_types": ["DownEncoderBlock2D"] * len(widths),
        "up_block_types": ["UpDecoderBlock2D"] * len(widths),
    }


def published(name, **changes):
    return json.loads((ROOT / "bench" / "denoisers" / f"{name}.json").read_text()) | changes


SMALL_VAE = {"_class_name": "AutoencoderKL", **vae_blocks(16, 32), "norm_num_groups": 4, "sample_size": 32}
FLUX1_VAE = {"use_quant_conv": False, "use_post_quant_conv": False, "shift_factor": 0.1159}
FLUX = {"num_layers": 2, "num_single_layers": 2, "num_attention_heads": 2, "attention_head_dim": 16}
SMALL = {
    "unet": {
        "_class_name": "UNet2DConditionModel",
        "sample_size": 16,
        "block_out_channels": [16, 32, 32],
        "down_block_types": ["CrossAttnDownBlock2D", "CrossAttnDownBlock2D", "DownBlock2D"],
        "up_block_types": ["UpBlock2D", "CrossAttnUpBlock2D", "CrossAttnUpBlock2D"],
        "norm_num_groups": 4,
        "attention_head_dim": 2,
        "cross_attention_dim": 24,
    },
    "flux1": published("flux1-dev", **FLUX, in_channels=16, axes_dims_rope=[4, 6, 6])
    | {"joint_attention_dim": 24, "pooled_projection_dim": 24},
    "flux2": published("klein-4b", **FLUX, in_channels=16, axes_dims_rope=[4] * 4, joint_attention_dim=24),
    "vae": SMALL_VAE,
    "vae1": SMALL_VAE | FLUX1_VAE | {"scaling_factor": 0.3611},
    "vae2": SMALL_VAE | {"_class_name": "AutoencoderKLFlux2", "latent_channels": 4},
    "tiny": {
        "_class_name": "AutoencoderTiny",
        **{f"{half}_block_out_channels": [16, 16] for half in ("encoder", "decoder")},
        **{f"num_{half}_blocks": [2, 1] for half in ("encoder", "decoder")},
    },
}
FULL_VAE = {"_class_name": "AutoencoderKL", **vae_blocks(128, 256, 512, 512), "layers_per_block": 2}
FULL = {
    "sd15": published("sd15"),
    "sd15-inpainting": published("sd15", in_channels=9),
    "flux1-dev": published("flux1-dev"),
    "flux1-schnell": published("flux1-dev", guidance_embeds=False),
    "klein-4b": published("klein-4b"),
    "sd15-vae": FULL_VAE,
    "flux1-vae": FULL_VAE | FLUX1_VAE | {"latent_channels": 16},
    "flux2-vae": FULL_VAE | {"_class_name": "AutoencoderKLFlux2"},
    "taesd": {"_class_name": "AutoencoderTiny"},
    "t5-xxl": {
        "d_model": 4096,
        "d_ff": 10240,
        "num_heads": 64,
        "num_layers": 24,
        "feed_forward_proj": "gated-gelu",
    },
}


def build(settings):
    if "_class_name" not in settings:
        return transformers.T5EncoderModel(transformers.T5Config(**settings))
    return getattr(diffusers, settings["_class_name"]).from_config(settings)


def randomised(model):
    """With norms and statistics that do something."""
    for name, tensor in model.state_dict().items():
        if "norm" in name or "running" in name:
            tensor.add_(torch.empty_like(tensor).uniform_(-0.3, 0.3))
    return model.eval().requires_grad_(False)


def small(name, **changes):
    torch.manual_seed(0)
    return randomised(build(SMALL[name] | changes))


def ours(probe, folder, model, inputs, task="run"):
    model.save_pretrained(folder)
    return run(probe, folder, folder / "diffusion_pytorch_model.safetensors", inputs, task)


def run(probe, folder, weights, inputs, task="run"):
    save_file(inputs, folder / "in")
    probe("diffusion", task, Path(weights).parent / "config.json", weights, folder / "in", folder / "out")
    return {name: tensor.clone() for name, tensor in load_file(folder / "out").items()}


def assert_close(a, b):
    torch.testing.assert_close(a, b, atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", FULL)
def test_full_size_names_and_shapes(probe, tmp_path, name):
    with torch.device("meta"):
        theirs = {key: list(tensor.shape) for key, tensor in build(FULL[name]).state_dict().items()}
    # A counter, a second name of shared.weight, and the half of TAESD that we have no use for.
    unused = ("bn.num_batches_tracked", "encoder.embed_tokens", "encoder.layers")
    (tmp_path / "config.json").write_text(json.dumps(FULL[name]))
    shapes = json.loads(probe("diffusion", "shapes", tmp_path / "config.json"))
    assert shapes == {key: shape for key, shape in theirs.items() if not key.startswith(unused)}


def denoiser_inputs(name):
    """The U-Net's maps do not halve evenly."""
    shape = {"unet": (4, 18, 22), "flux1": (4, 6, 10), "flux2": (16, 3, 5)}[name]
    inputs = {"latents": torch.randn(2, *shape), "times": torch.tensor([875.0, 31.25])}
    inputs["text"] = torch.randn(2, 7, 24)
    extras = {"flux1": {"pooled": torch.randn(2, 24)}, "flux2": {"hint": torch.randn(2, *shape)}}
    return inputs | extras.get(name, {})


def answer(name, model, inputs):
    latents, times, text = inputs["latents"], inputs["times"], inputs["text"]
    if name == "unet":
        return model(latents, times, text).sample
    given = {"encoder_hidden_states": text, "timestep": times / 1000}
    if name == "flux1":
        pipeline = diffusers.FluxPipeline
        tokens = model(
            pipeline._pack_latents(latents, *latents.shape),
            pooled_projections=inputs["pooled"],
            guidance=torch.full((2,), 3.5),
            img_ids=pipeline._prepare_latent_image_ids(2, 3, 5, "cpu", torch.float32),
            txt_ids=torch.zeros(7, 3),
            **given,
        ).sample
        return pipeline._unpack_latents(tokens, 6, 10, 1)
    pipeline, hint = diffusers.Flux2KleinPipeline, inputs["hint"]
    places = torch.cat(
        [pipeline._prepare_latent_ids(latents[:1]), pipeline._prepare_image_ids([hint[:1]])], 1
    )
    tokens = torch.cat([pipeline._pack_latents(latents), pipeline._pack_latents(hint)], 1)
    tokens = model(tokens, img_ids=places, txt_ids=pipeline._prepare_text_ids(text), **given).sample
    return tokens[:, :15].mT.reshape(latents.shape)


@pytest.mark.parametrize("name", ["unet", "flux1", "flux2"])
def test_denoisers(probe, tmp_path, name):
    model, inputs = small(name), denoiser_inputs(name)
    assert_close(ours(probe, tmp_path, model, inputs)["answer"], answer(name, model, inputs))


@pytest.mark.parametrize("name", ["vae", "vae1"])
def test_autoencoders_under_old_and_new_names(probe, tmp_path, name):
    model = small(name)
    inputs = {"images": torch.rand(2, 3, 20, 28) * 2 - 1, "latents": torch.randn(2, 4, 10, 14)}
    model.save_pretrained(tmp_path)
    old = {"to_q": "query", "to_k": "key", "to_v": "value", "to_out.0": "proj_attn"} if name == "vae" else {}
    weights = model.state_dict()
    for now, then in old.items():
        weights = {key.replace(now, then): tensor for key, tensor in weights.items()}
    save_file(weights, tmp_path / "weights")
    result = run(probe, tmp_path, tmp_path / "weights", inputs)
    scale, shift = model.config.scaling_factor, model.config.shift_factor or 0
    assert_close(result["latents"], (model.encode(inputs["images"]).latent_dist.mean - shift) * scale)
    assert_close(result["images"], model.decode(inputs["latents"] / scale + shift).sample)


def test_tiny_decoder(probe, tmp_path):
    model, latents = small("tiny"), 3 * torch.randn(2, 4, 10, 14)
    assert_close(ours(probe, tmp_path, model, {"latents": latents})["images"], model.decode(latents).sample)


def test_t5_with_real_weights(probe, tmp_path):
    name = "google/flan-t5-small"
    texts = ["Two buses in thick fog.", (ROOT / "LICENSE").read_text()]
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    tokens = tokenizer(texts, padding=True, truncation=True, max_length=200, return_tensors="pt").input_ids
    with torch.no_grad():
        theirs = transformers.T5EncoderModel.from_pretrained(name)(tokens).last_hidden_state
    states = run(probe, tmp_path, hf_hub_download(name, "model.safetensors"), {"tokens": tokens})["states"]
    assert_close(states, theirs)


def with_lora(model, start):
    layers = sorted({key.removeprefix("transformer.").rsplit(".", 2)[0] for key in start})
    model.add_adapter(LoraConfig(r=3, lora_alpha=3, target_modules=layers))
    return {
        "transformer." + key.replace(".default", ""): weight
        for key, weight in model.named_parameters()
        if weight.requires_grad
    }


def with_lokr(model, start):
    """As ATES sets it up, with smaller factors."""
    factors = {"FluxAttention": 6, "Attention": 6, "FeedForward": 3}
    LycorisNetwork.apply_preset(
        {
            "target_module": list(factors),
            "module_algo_map": {kind: {"factor": n} for kind, n in factors.items()},
        }
    )
    network = create_lycoris(model, 1, linear_dim=10000, linear_alpha=1, algo="lokr")
    network.apply_to()
    return dict(network.named_parameters())


@pytest.mark.parametrize(
    ("name", "shape", "adapt"),
    [
        ("flux1", {"rank": 3}, with_lora),
        ("flux2", {"rank": 3}, with_lora),
        ("unet", {"factor": 6}, with_lokr),
    ],
)
def test_adapters_under_prodigy(probe, tmp_path, name, shape, adapt):
    model, inputs = small(name), denoiser_inputs(name)
    inputs |= {"target": torch.randn_like(inputs["latents"])} | {k: torch.tensor(n) for k, n in shape.items()}
    rates = torch.tensor([2.0] + [6.0] * 7)
    start = ours(probe, tmp_path, model, inputs | {"rates": rates[:0]}, "tune")
    tuned = ours(probe, tmp_path, model, inputs | {"rates": rates}, "tune")

    theirs = adapt(model, start)
    assert set(theirs) == {key for key in start if not key.endswith(".alpha")}
    for key, weight in theirs.items():
        assert weight.shape == start[key].shape
        weight.data.copy_(start[key])
    optimiser = Prodigy(theirs.values(), use_bias_correction=True, safeguard_warmup=True)
    for rate in rates.tolist():
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(answer(name, model, inputs), inputs["target"]).backward()
        torch.nn.utils.clip_grad_norm_(theirs.values(), 1)
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()

    def moved(weights):
        return torch.cat([(weights[key].detach() - start[key]).flatten() for key in theirs])

    assert optimiser.param_groups[0]["d"] > 1e-5
    assert (moved(tuned) - moved(theirs)).norm() < 1e-3 * moved(theirs).norm()

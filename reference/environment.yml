# The reference implementations that tests compare with, and the peers that benchmarks run beside.
name: blindspot-reference
channels: [conda-forge]
dependencies:
  - python=3.12
  - pytorch=2.13.0=cpu_mkl*
  - torchvision=0.28.0=cpu*
  - pip
  - pip:
      - ultralytics-opencv-headless==8.4.190
      - pycocotools==2.0.11
      - hotcoco==1.3.0
      - albumentations==2.0.8
      - supervision==0.34.5
      - cleanlab==2.9.0
      - onnx==1.24.0
      - onnxruntime==1.32.0
      - timm==1.1.0
      - transformers==5.27.1
      - tokenizers==0.23.3
      - httpx2==2.18.5  # 2.19 fails with a very long HF_HUB_ETAG_TIMEOUT.
      - peft==0.22.0
      - piq==0.8.0
      - trl==1.21.1
      - umap-learn==0.6.1
      - playwright==1.66.1
      - diffusers==0.44.0
      - prodigyopt==1.1.2
      - lycoris-lora==4.1.3
      - pytest==9.2.0
      - ruff==0.17.9
      - mypy==2.5.0

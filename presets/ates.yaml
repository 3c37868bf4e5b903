# The values and models of ATES. docs/papers.md lists those that no flag can carry.
format: 1

grow:
  seed: 2035
  v0: true
  rounds: 2
  strategy: [naive, manual, automatic]

  rephraser: meta-llama/Meta-Llama-3-8B-Instruct
  free: true
  reward: loss
  dpo-rank: 32
  dpo-alpha: 16
  dpo-layers: 32
  dpo-projections: [q_proj, v_proj]
  dpo-learning-rate: 0.000005
  dpo-batch: 64
  dpo-epochs: 30
  dpo-beta: 0.1

  generator: black-forest-labs/FLUX.1-dev
  paint-from: text
  paint-size: 1024
  generator-steps: 20
  guidance: 3.5

  model: yolo11s
  size: 1280
  batch: 16
  mosaic: 1

train:
  seed: 2035
  model: yolo11s
  size: 1280
  batch: 16
  mosaic: 1
  epochs: 100
  patience: 100

tune generator:
  generator: black-forest-labs/FLUX.1-dev
  method: lokr
  factor: 16
  optimiser: prodigy
  learning-rate: 1
  steps: 5000
  batch: 16
  size: 1024

tune rephraser:
  model: meta-llama/Meta-Llama-3-8B-Instruct
  free: true
  rank: 32
  alpha: 16
  layers: 32
  projections: [q_proj, v_proj]
  learning-rate: 0.000005
  batch: 64
  epochs: 30
  beta: 0.1

rephrase:
  model: meta-llama/Meta-Llama-3-8B-Instruct
  free: true
  count: 5
  temperature: 0.6
  top-p: 0.9

generate:
  generator: black-forest-labs/FLUX.1-dev
  size: 1024
  generator-steps: 20
  guidance: 3.5

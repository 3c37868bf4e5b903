# The values and models of AIDOVECL. docs/papers.md lists those that no flag can carry.
format: 1

outpaint:
  with-real: true
  hold-out: [0.1, 0.5]
  min-size: 32
  canvas: 512
  objects: 1
  empty: 0.1
  classes: [car, bus, truck]
  generator: stable-diffusion-v1-5/stable-diffusion-inpainting
  generator-steps: 50
  guidance: 20
  gates: [brisque, clip-iqa, qualiclip]
  max-brisque: 20
  min-clip-iqa: 0.5
  min-qualiclip: 0.85
  keep: best
  attempts: 100

ablate:
  hold-out: [0.1, 0.5]
  min-size: 32
  canvas: 512
  objects: 1
  empty: 0.1
  classes: [car, bus, truck]
  generator: stable-diffusion-v1-5/stable-diffusion-inpainting
  generator-steps: 50
  guidance: 20
  gates: [brisque, clip-iqa, qualiclip]
  max-brisque: 20
  min-clip-iqa: 0.5
  min-qualiclip: 0.85
  keep: best
  attempts: 100

  sets: [real, augmented]
  augmentations: [plain, mosaic, mixup]
  model: yolov8n
  size: 512
  batch: 4

gate:
  gates: [brisque, clip-iqa, qualiclip]
  max-brisque: 20
  min-clip-iqa: 0.5
  min-qualiclip: 0.85

grow:
  outpaint: 1
  inpainter: stable-diffusion-v1-5/stable-diffusion-inpainting
  model: yolov8n
  size: 512
  batch: 4

train:
  model: yolov8n
  size: 512
  batch: 4
  mosaic: 0
  epochs: 1000
  patience: 20

# AIDOVECL.
format: 1
train:
  model: yolov8n
  size: 512
  batch: 4
  epochs: 1000
  patience: 20
outpaint:
  generator: stable-diffusion-v1-5/stable-diffusion-inpainting
  generator-steps: 50
  guidance: 20
  objects: 1
  classes: [car, bus, truck]
  hold-out: 0.1,0.5
  gates: [brisque, clip-iqa, qualiclip]
  max-brisque: 20
  min-clip-iqa: 0.5
  min-qualiclip: 0.85
  keep: best
gate:
  gates: [brisque, clip-iqa, qualiclip]
  max-brisque: 20
  min-clip-iqa: 0.5
  min-qualiclip: 0.85

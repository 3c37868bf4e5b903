# ATES.
format: 1
train:
  model: yolo11s
  size: 1280
  batch: 16
  epochs: 100
  mosaic: 1

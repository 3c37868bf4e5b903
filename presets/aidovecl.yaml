# AIDOVECL.
format: 1
train:
  model: yolov8n
  size: 512
  batch: 4
  epochs: 1000
  patience: 20

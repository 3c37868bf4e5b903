# For a machine with no GPU.
format: 1
grow:
  device: cpu
  model: resnet18
train:
  device: cpu
  model: resnet18

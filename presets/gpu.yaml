# For a machine with a GPU.
format: 1
grow:
  device: cuda
  model: resnet50
train:
  device: cuda
  model: resnet50

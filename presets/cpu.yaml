# For a machine with no GPU, or one whose GPU is to be left alone.
format: 1

grow:
  device: cpu
  model: resnet18
  generator: render
  rounds: 1

train:
  device: cpu
  model: resnet18

# For a machine with a GPU: a larger detector and more rounds. It fails if there is none.
format: 1

grow:
  device: cuda
  model: resnet50
  generator: render
  rounds: 3

train:
  device: cuda
  model: resnet50

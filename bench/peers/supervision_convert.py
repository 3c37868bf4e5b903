"""Rewrites a COCO folder's train split as YOLO with supervision, images included."""

import sys

from supervision import DetectionDataset

source, out = sys.argv[1:]
dataset = DetectionDataset.from_coco(f"{source}/images/train", f"{source}/annotations/instances_train.json")
dataset.as_yolo(f"{out}/images", f"{out}/labels", f"{out}/data.yaml")

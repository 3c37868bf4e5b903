"""Prints the boxes that Ultralytics finds in a folder of images. Arguments: MODEL IMAGES DEVICE"""

import json
import sys

from ultralytics import YOLO


def main(model: str, images: str, device: str) -> None:
    results = YOLO(model).predict(images, device=device, batch=32, iou=0.6, stream=True, verbose=False)
    print(json.dumps([[result.path, *box] for result in results for box in result.boxes.data.tolist()]))


if __name__ == "__main__":
    main(*sys.argv[1:])

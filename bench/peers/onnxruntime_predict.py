"""Prints the boxes of an exported YOLO on a folder of images that have its size."""

import json
import os
import sys
from pathlib import Path

import cv2
import numpy as np
import onnxruntime


def main(model: str, images: str) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(model, options)
    found = []
    for file in sorted(Path(images).iterdir()):
        blob = cv2.dnn.blobFromImage(cv2.imread(str(file)), 1 / 255, swapRB=True)
        output = session.run(None, {"images": blob})[0][0]
        labels, anchors = np.nonzero(output[4:] >= 0.25)
        scores, boxes = output[4 + labels, anchors], output[:4, anchors].T
        low = np.maximum(boxes[:, :2] - boxes[:, 2:] / 2, 0)
        high = np.minimum(boxes[:, :2] + boxes[:, 2:] / 2, blob.shape[:1:-1])
        boxes = np.hstack([low, high - low])
        for i in cv2.dnn.NMSBoxesBatched(boxes, scores, labels, 0.25, 0.6)[:300]:
            found.append([file.name, int(labels[i]), boxes[i].tolist(), float(scores[i])])
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])

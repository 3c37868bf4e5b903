"""Rewrites a COCO folder as YOLO with Datumaro, images included."""

import sys

from datumaro import Dataset

source, out = sys.argv[1:]
Dataset.import_from(source, "coco_instances").export(out, "yolo", save_media=True)

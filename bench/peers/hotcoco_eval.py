"""Scores a COCO results file with hotcoco, and prints the twelve figures as a last line of JSON."""

import sys

from hotcoco import COCO, COCOeval

truth = COCO(sys.argv[1])
evaluation = COCOeval(truth, truth.loadRes(sys.argv[2]), "bbox")
evaluation.evaluate()
evaluation.accumulate()
evaluation.summarize()
print([float(figure) for figure in evaluation.stats])

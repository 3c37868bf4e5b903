"""An Ultralytics YOLO's tensors under the names that our networks give them."""

import re
from collections.abc import Iterator
from typing import Any


def under_our_names(model: Any) -> Iterator[tuple[str, Any]]:
    head = len(model.model) - 1
    renames = [
        (rf"model\.{head}\.cv2\.(\d)\.2", r"head.\1.to_sides"),
        (rf"model\.{head}\.cv3\.(\d)\.2", r"head.\1.to_classes"),
        (rf"model\.{head}\.cv2\.(\d)", r"head.\1.sides"),
        (rf"model\.{head}\.cv3\.(\d)", r"head.\1.logits"),
        ("model", "body"),
    ]
    for name, tensor in model.state_dict().items():
        for pattern, replacement in renames:
            name = re.sub(pattern, replacement, name)
        yield name, tensor.squeeze((2, 3)) if re.search(r"to_\w+\.weight", name) else tensor

#pragma once

#include "nn/detector/body.h"

namespace blindspot::nn {

/// A ResNet under timm's and torchvision's tensor names. Its depth and widths are those of the tensors.
/// The stem never learns. Without a fourth stage, one new convolution takes its place.
Body resnet(const Scope& scope);

/// A top-down feature pyramid (Lin et al., arXiv:1612.03144) over a backbone.
Body feature_pyramid(const Scope& scope, const Body& backbone);

}  // namespace blindspot::nn

#include "metrics/brisque.h"

#include <dlfcn.h>

#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

constexpr int kFeatures = 36;
constexpr double kRuined = 100;
/// Rounding alone says on which side of its mean a pixel of an even area is. This settles it as piq's does.
constexpr double kKernelSum = 1 - 1e-7;

/// E|x|² over E[x²] for a generalised Gaussian. It rises with the shape.
double moment_ratio(double shape) {
  return std::pow(std::tgamma(2 / shape), 2) / (std::tgamma(1 / shape) * std::tgamma(3 / shape));
}

/// The shape with that ratio: from 0.2 to 10, and to a thousandth as in the authors' code.
double shape_of(double ratio) {
  double low = 0.2, high = 10;
  while (high - low > 1e-6) (moment_ratio((low + high) / 2) < ratio ? low : high) = (low + high) / 2;
  return std::round(1000 * low) / 1000;
}

/// Each pixel less its local mean, over its local deviation.
cv::Mat1d normalised(const cv::Mat1d& grey, cv::BorderTypes border) {
  const auto local_mean = [&](const cv::Mat& values) {
    cv::Mat mean;
    cv::GaussianBlur(values, mean, {7, 7}, 7.0 / 6, 0, border);
    return mean;
  };
  const cv::Mat1d mean = local_mean(grey);
  cv::Mat1d result = local_mean(grey.mul(grey));
  for (int y = 0; y < grey.rows; ++y) {
    for (int x = 0; x < grey.cols; ++x) {
      const double deviation = std::sqrt(std::abs(result(y, x) - mean(y, x) * mean(y, x)));
      result(y, x) = (grey(y, x) - kKernelSum * mean(y, x)) / (deviation + 1);
    }
  }
  return result;
}

/// Fits an asymmetric generalised Gaussian to the products of pixels and their neighbours, which wrap around.
std::array<double, 4> fit_products(const cv::Mat1d& values, cv::Point step) {
  double left = 0, right = 0, lefts = 0, rights = 0, magnitude = 0;
  for (int y = 0; y < values.rows; ++y) {
    const double* row = values[y];
    const double* other = values[(y + step.y + values.rows) % values.rows];
    for (int x = 0; x < values.cols; ++x) {
      const double product = row[x] * other[x + step.x < values.cols ? x + step.x : 0];
      const double below = std::min(product, 0.0), above = std::max(product, 0.0);
      left += below * below;
      right += above * above;
      lefts += product < 0;
      rights += product > 0;
      magnitude += above - below;
    }
  }
  const double left_spread = std::sqrt(left / lefts), right_spread = std::sqrt(right / rights);
  const double skew = left_spread / right_spread;
  const double shape = shape_of(magnitude * magnitude / values.total() / (left + right) *
                                (std::pow(skew, 3) + 1) * (skew + 1) / std::pow(skew * skew + 1, 2));
  return {shape, (right_spread - left_spread) * std::sqrt(moment_ratio(shape)), left / lefts, right / rights};
}

void add_features(const cv::Mat1d& values, std::vector<double>& features) {
  const double variance = values.dot(values) / values.total();
  features.push_back(shape_of(std::pow(cv::norm(values, cv::NORM_L1) / values.total(), 2) / variance));
  features.push_back(variance);
  for (const cv::Point step : {cv::Point(1, 0), cv::Point(0, 1), cv::Point(1, 1), cv::Point(1, -1)})
    std::ranges::copy(fit_products(values, step), std::back_inserter(features));
}

/// Half the rows, as MATLAB's bicubic `imresize` makes them, and transposed.
cv::Mat1d halved_rows(const cv::Mat1d& grey) {
  cv::Mat1d half(grey.rows / 2, grey.cols, 0.0);
  const double scale = 1.0 * half.rows / grey.rows;
  for (int y = 0; y < half.rows; ++y) {
    const double centre = (y + 0.5) / scale - 0.5;
    cv::Mat row = half.row(y);
    double total = 0;
    for (int from = cvCeil(centre - 2 / scale); from < centre + 2 / scale; ++from) {
      const double d = std::abs(from - centre) * scale;
      const double weight = d <= 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
      cv::scaleAdd(grey.row(cv::borderInterpolate(from, grey.rows, cv::BORDER_REFLECT)), weight, row, row);
      total += weight;
    }
    row /= total;
  }
  return half.t();
}

double number_in(const fs::path& file, std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number) throw Error("{} is not a libsvm file: \"{}\" is no number", file.string(), text);
  return *number;
}

/// The place of a feature that libsvm numbers from 1.
int feature_in(const fs::path& file, std::string_view text) {
  const double number = number_in(file, text);
  if (number < 1 || number > kFeatures)
    throw Error("{} has a feature {}, of {}", file.string(), text, kFeatures);
  return static_cast<int>(number) - 1;
}

}  // namespace

Brisque::Brisque(const std::optional<fs::path>& folder) : authors_(folder.has_value()) {
  if (folder) {
    read_libsvm(*folder);
  } else {
    // Found from OpenCV's library, since a package is not installed where it was built.
    Dl_info library{};
    dladdr(reinterpret_cast<const void*>(&cv::getVersionMajor), &library);
    read_opencv(fs::canonical(library.dli_fname).parent_path().parent_path() / "share/opencv5/quality");
  }
}

void Brisque::read_libsvm(const fs::path& folder) {
  const fs::path model = folder / "allmodel", range = folder / "allrange";
  const std::string model_text = read_text(model), range_text = read_text(range);
  for (const std::string_view line : lines_of(model_text)) {
    const std::vector<std::string_view> words = pieces_of(line, " :");
    if (line.starts_with("gamma ")) gamma_ = number_in(model, words.back());
    if (line.starts_with("rho ")) rho_ = number_in(model, words.back());
    if (words.size() < 3) continue;
    weights_.push_back(number_in(model, words[0]));
    cv::Mat1d vector(1, kFeatures, 0.0);
    for (std::size_t i = 2; i < words.size(); i += 2)
      vector(feature_in(model, words[i - 1])) = number_in(model, words[i]);
    vectors_.push_back(vector);
  }
  ranges_ = cv::Mat1d(2, kFeatures, 0.0);
  for (const std::string_view line : lines_of(range_text)) {
    const std::vector<std::string_view> words = pieces_of(line, " ");
    if (words.size() != 3) continue;
    for (const int row : {0, 1}) ranges_(row, feature_in(range, words[0])) = number_in(range, words[row + 1]);
  }
  if (weights_.empty() || gamma_ <= 0 || cv::countNonZero(ranges_.row(0) < ranges_.row(1)) < kFeatures)
    throw Error("{} holds no whole BRISQUE model", folder.string());
}

void Brisque::read_opencv(const fs::path& folder) {
  constexpr int kFromText = cv::FileStorage::READ | cv::FileStorage::MEMORY;
  ranges_ = cv::FileStorage(read_file(folder / "brisque_range_live.yml"), kFromText)["range"].mat();
  const cv::FileStorage file(read_file(folder / "brisque_model_live.yml"), kFromText);
  const cv::FileNode model = file["opencv_ml_svm"];
  gamma_ = model["kernel"]["gamma"];
  rho_ = model["decision_functions"][0]["rho"];
  model["decision_functions"][0]["alpha"] >> weights_;
  for (const cv::FileNode& node : model["support_vectors"]) {
    std::vector<double> vector;
    node >> vector;
    vectors_.push_back(cv::Mat1d(vector).reshape(1, 1));
  }
}

double Brisque::score(const cv::Mat& pixels) const {
  if (std::min(pixels.cols, pixels.rows) < 2) return kRuined;
  cv::Mat1d grey(pixels.size());
  for (int y = 0; y < grey.rows; ++y) {
    std::transform(
        pixels.ptr<cv::Vec3b>(y), pixels.ptr<cv::Vec3b>(y) + grey.cols, grey[y],
        [](const cv::Vec3b& bgr) { return (114 * bgr[0] + 587 * bgr[1] + 299 * bgr[2] + 500) / 1000; });
  }
  std::vector<double> features;
  cv::Mat1d half;
  if (authors_) {
    half = halved_rows(halved_rows(grey));
  } else {
    cv::resize(grey, half, grey.size() / 2, 0, 0, cv::INTER_CUBIC);
  }
  for (const cv::Mat1d& scale : {grey, half})
    add_features(normalised(scale, authors_ ? cv::BORDER_CONSTANT : cv::BORDER_REPLICATE), features);

  const cv::Mat scaled =
      2 * (cv::Mat1d(features).reshape(1, 1) - ranges_.row(0)) / (ranges_.row(1) - ranges_.row(0)) - 1;
  double score = -rho_;
  for (int i = 0; i < vectors_.rows; ++i)
    score += weights_[i] * std::exp(-gamma_ * cv::norm(scaled, vectors_.row(i), cv::NORM_L2SQR));
  return std::isfinite(score) ? score : kRuined;  // A blank image has no statistics to fit.
}

}  // namespace blindspot

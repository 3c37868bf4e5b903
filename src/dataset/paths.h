#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "core/files.h"

namespace blindspot {

/// The extension in lower case, with its dot.
std::string extension_of(const fs::path& path);

/// Whether the extension is that of an image format that we read.
bool is_image(const fs::path& path);

/// The folders and the file name in a path as a dataset spells it, with either kind of slash.
std::vector<std::string_view> parts_of(std::string_view written);

/// The split that a name such as "valid", "train2017" or "obj_test_data" stands for. Empty if none, or
/// several.
std::string_view split_named(std::string_view name);

/// The split that the innermost of a relative path's parts stands for. Empty if none.
std::string_view split_in(std::string_view path);

/// What a folder holds, in natural order, less hidden files. Nothing, if it is not there.
std::vector<fs::directory_entry> entries_of(const fs::path& folder);

/// The files at any depth, but for hidden ones and our own earlier output.
std::vector<fs::path> files_under(const fs::path& folder);

/// `path` less its leading `folder`.
std::string_view below(const fs::path& folder, const fs::path& path);

/// Where a path's parts lead from `folder`, if letter case may differ and "val" may be "valid".
std::optional<fs::path> follow(const fs::path& folder, std::span<const std::string_view> parts);

/// The file or folder that `written` means, from the first of `bases` that has it. Datasets move between
/// machines, so leading folders that are not there are dropped.
std::optional<fs::path> locate(const std::vector<fs::path>& bases, std::string_view written);

/// `name`, or if that is in `taken`, the same with a number before its last dot. Adds it to `taken`.
std::string unused_name(const std::string& name, std::unordered_set<std::string>& taken);

/// Marks a folder that we wrote, so that it is not mistaken for part of a dataset that it lies in.
inline constexpr std::string_view kOutputMark = ".blindspot";

}  // namespace blindspot

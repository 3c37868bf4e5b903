#pragma once

#include "pipeline/setting.h"
#include "pipeline/train.h"

namespace blindspot {

/// A copy of the user's detector in the workspace. Warns of the classes that it lacks.
Trained adopt_detector(const Run& run, const fs::path& file, const std::vector<std::string>& classes);

/// How many images every arm is given in a round, so that as many epochs are as many steps: what `mix` makes
/// when every round has kept its full count.
std::size_t list_length(const Setting& setting, int round);

/// Has the user's command do the job on `length` images, or finds it done. Of the job's recipe and steps
/// nothing is used. The summary has what the command wrote to `losses.txt`, if anything.
Trained train_by_command(const Setting& setting, const TrainJob& job, std::size_t length);

/// What a reader of the results must know, if the user brought a detector or a trainer.
std::optional<std::string> own_note(const OwnOptions& own);

}  // namespace blindspot

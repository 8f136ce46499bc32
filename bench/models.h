// Workloads from model files. Their recipes throw if the file cannot be read.
#pragma once

#include <string>
#include <vector>

#include "harness/workload.h"

namespace rastrum::bench {

// The whole model in a three-quarter view.
Recipe ModelWorkload(const std::string& path);

// A fixed handful from the corpus.
std::vector<Recipe> CorpusWorkloads(const std::string& folder);

}  // namespace rastrum::bench

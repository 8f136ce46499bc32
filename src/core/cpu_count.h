#pragma once

#include <optional>
#include <string>

namespace rastrum {

// How many CPUs the process may run on, or its container's quota if that is less.
int AvailableCpus();

// The tightest quota of the process's control group and those above it, in CPUs, rounded up.
// `root` stands before the paths /proc and /sys.
std::optional<int> CpuQuota(const std::string& root = "");

}  // namespace rastrum

#pragma once

#include <string>

namespace rastrum {

// What to say when a feature is asked of a build that did not find its library.
inline std::string MissingLibrary(const std::string& feature, const std::string& debian_packages) {
  return feature + " is not in this build: install " + debian_packages + " and build Rastrum again";
}

}  // namespace rastrum

#pragma once

#include <stdexcept>

namespace rastrum {

// What the whole API throws. The message is one line that names the file, option or argument.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace rastrum

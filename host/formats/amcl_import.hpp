#pragma once
#include <string>
#include <vector>

#include "formats/amcl_parameters.hpp"

namespace myriad {

/// What becomes of an AMCL node's parameters. Facts about the robot are carried over, and tuning never is.
struct AmclImport {
  struct Carried {
    std::string key, value;  ///< A setting of `myriad localize`, as `--set` takes it.
    std::string sources;     ///< The parameters that gave it.
    Place place;             ///< Of the first.
  };
  struct Left {
    std::string name, reason;
  };

  std::vector<Carried> carried;
  std::vector<Left> left;

  /// Every parameter with its fate, for a terminal.
  std::string text() const;
};

/// Throws InputError if a value that would be carried over is not of its type.
AmclImport import_amcl(const AmclNode& node);

}  // namespace myriad

#pragma once
#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace myriad {

/// Where in a user's files something stands. Lines count from 1; 0 means the file as a whole.
struct Place {
  std::filesystem::path file;
  std::size_t line = 0;

  std::string text() const { return line == 0 ? file.string() : file.string() + ":" + std::to_string(line); }
};

/// Input that the user can mend. The message gives the place, the value and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Place& place, const std::string& message) : std::runtime_error(place.text() + ": " + message) {}
};

/// A map that cannot be used as asked. The localizer reads no files, so its caller adds the place.
class MapError : public InputError {
 public:
  using InputError::InputError;
};

/// A count or a map that the back end's memory cannot hold.
class OutOfMemory : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace myriad

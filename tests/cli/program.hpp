#pragma once
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace myriad::test {

struct Outcome {
  int status;
  std::string out, err;
};

inline std::vector<std::string> split(const std::string& text, char separator = '\n') {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// Runs the built program as a user does, from a shell in a scratch folder.
class Program : public testing::Test {
 protected:
  Outcome shell(const std::string& script) const {
    const std::string line = fmt::format("cd '{}' && PATH='{}':\"$PATH\" && {{ {}\n}} >stdout 2>stderr",
                                         scratch.path().string(), MYRIAD_BINARY_DIR, script);
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): a shell is the point.
    return {WEXITSTATUS(status), read("stdout"), read("stderr")};
  }

  std::string read(const std::string& name) const { return read_file(scratch / name); }
  nlohmann::json read_json(const std::string& name) const { return nlohmann::json::parse(read(name)); }

  /// Status 2, and one line that holds all the parts.
  void expect_refusal(const std::string& script, const std::vector<std::string>& parts) const {
    const Outcome outcome = shell(script);
    EXPECT_EQ(outcome.status, 2) << script;
    EXPECT_EQ(split(outcome.err).size(), 1) << outcome.err;
    for (const std::string& part : parts) EXPECT_THAT(outcome.err, testing::HasSubstr(part));
  }

  Scratch scratch;
};

}  // namespace myriad::test

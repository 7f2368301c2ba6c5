// Each repeat takes the next seed, so `test_bags --gtest_filter='Fuzz*' --gtest_repeat=100` is a longer run. After a
// crash, the bag that caused it is left in a folder myriad-* among the temporary files.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <set>

#include "bags/bag.hpp"
#include "bags/fixtures.hpp"
#include "bags/inspection.hpp"
#include "simulation/dice.hpp"
#include "support/files.hpp"

namespace myriad {
namespace {

namespace fs = std::filesystem;

void mutate(std::string& bytes, Dice& dice) {
  // Lengths at the edges of their types; then NaN, infinity and the largest values of floats and doubles.
  constexpr std::array<std::uint64_t, 14> edges{
      0,          1,         0xFF,       0xFFFF,      0x3FF'FFFF,  0x7FFF'FFFF,     0x8000'0000,
      UINT64_MAX, INT64_MAX, 1ULL << 63, 0x7F80'0000, 0x7F7F'FFFF, 0x7FF0ULL << 48, 0x7FEFULL << 48};
  const std::size_t at = dice.index(bytes.size());
  const std::size_t span = std::min(bytes.size() - at, 1 + dice.index(dice.chance(0.5) ? 8 : 600));
  const double kind = dice.uniform(0, 1);
  if (kind < 0.25) {
    bytes[at] ^= 1 << dice.index(8);
  } else if (kind < 0.45) {
    bytes[at] = dice.index(256);
  } else if (kind < 0.8) {
    const std::size_t width = std::min<std::size_t>(bytes.size() - at, dice.chance(0.5) ? 4 : 8);
    bytes.replace(at, width, reinterpret_cast<const char*>(&edges[dice.index(edges.size())]), width);
  } else if (kind < 0.88) {
    bytes.replace(at, span, bytes.substr(dice.index(bytes.size() - span + 1), span));
  } else if (kind < 0.92) {
    bytes.insert(at, bytes.substr(dice.index(bytes.size()), span));
  } else if (kind < 0.96) {
    bytes.erase(at + 1, span);
  } else {
    bytes.resize(at + 1);
  }
}

/// Damages each file of each fixture in turn. `read` must return, or throw InputError.
void fuzz(std::uint64_t seed, int rounds, const std::function<void(const fs::path&)>& read) {
  Dice dice(seed);
  const test::Scratch scratch;
  copy(test::bags, scratch.path(), fs::copy_options::recursive);
  const std::set<fs::path> files(fs::recursive_directory_iterator(scratch.path()), {});
  int results = 0, refusals = 0;
  for (const fs::path& file : files) {
    if (is_directory(file) || file.extension() == ".txt") continue;
    const fs::path bag = file.parent_path() == scratch.path() ? file : file.parent_path();
    const std::string whole = test::read_file(file);
    for (int round = 0; round < rounds; ++round) {
      std::string bytes = whole;
      for (int count = 1 << dice.index(6); count > 0; --count) mutate(bytes, dice);
      remove(file);  // Some file systems flush a file that is overwritten.
      scratch.write(file, bytes);
      try {
        read(bag);
        ++results;
      } catch (const InputError&) {
        ++refusals;
      } catch (const std::exception& error) {
        FAIL() << fmt::format("seed {}, {}, round {}: {}", seed, file.string(), round, error.what());
      }
    }
    scratch.write(file, whole);
  }
  EXPECT_GT(results, rounds);
  EXPECT_GT(refusals, 0);
}

TEST(Fuzz, ADamagedBagGivesMessagesOrAnInputError) {
  static std::uint64_t seed = 0;
  fuzz(seed++, 30, [](const fs::path& path) {
    Bag bag(path, [](const Topic& topic) { return topic.name != "/camera"; });
    std::vector<std::byte> copy;  // So that the sanitizers see each payload's bytes used.
    while (const auto message = bag.next()) {
      copy.assign(message->payload.begin(), message->payload.end());
    }
  });
}

TEST(Fuzz, ADamagedBagGivesFiniteScansOrAnInputError) {
  static std::uint64_t seed = 1'000'000;
  fuzz(seed++, 10, [](const fs::path& path) {
    EXPECT_FALSE(inspection(path, {}).empty());
    LogReader log(path);
    while (const auto entry = log.next()) {
      const Scan& scan = entry->scan;
      for (const Pose2& pose : {entry->odom_from_base, scan.base_from_laser, scan.sweep}) {
        ASSERT_TRUE(std::isfinite(pose.x + pose.y + pose.yaw)) << path;
      }
      ASSERT_TRUE(std::isfinite(scan.time + scan.bearing(scan.ranges.size()) + log.elapsed())) << path;
    }
  });
}

}  // namespace
}  // namespace myriad

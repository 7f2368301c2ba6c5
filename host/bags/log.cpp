#include "myriad/formats/log.hpp"

#include <fmt/core.h>

#include <variant>

#include "bags/bag_reader.hpp"
#include "myriad/formats/carmen.hpp"

namespace myriad {

class LogReader::Impl {
  using Reader = std::variant<CarmenReader, BagReader>;

 public:
  Impl(const std::filesystem::path& path, const BagSettings& settings)
      : reader(is_bag(path) ? Reader(BagReader(Survey(path), settings)) : Reader(CarmenReader(path))) {}

  Reader reader;
  Stamps stamps;
  Tally steps_back;
};

LogReader::LogReader(const std::filesystem::path& path, const BagSettings& settings)
    : impl_(std::make_unique<Impl>(path, settings)) {}
LogReader::LogReader(LogReader&&) noexcept = default;
LogReader& LogReader::operator=(LogReader&&) noexcept = default;
LogReader::~LogReader() = default;

std::optional<LogEntry> LogReader::next() {
  auto entry = std::visit([](auto& reader) { return reader.next(); }, impl_->reader);
  const double last = impl_->stamps.last;
  if (entry && impl_->stamps.add(entry->scan.time)) {
    impl_->steps_back.add(fmt::format("time {:.6f}", last),
                          fmt::format("the next scan is stamped {:.1f} s earlier", last - entry->scan.time));
  }
  return entry;
}

double LogReader::elapsed() const { return impl_->stamps.elapsed(); }

double LogReader::progress() const {
  return std::visit([](const auto& reader) { return reader.progress(); }, impl_->reader);
}

std::size_t LogReader::skipped() const {
  return std::visit([](const auto& reader) { return reader.skipped(); }, impl_->reader);
}

std::vector<std::string> LogReader::warnings() const {
  auto warnings = std::visit([](const auto& reader) { return reader.warnings(); }, impl_->reader);
  impl_->steps_back.report(warnings, "the clock goes back: went on past", "step");
  return warnings;
}

std::string LogReader::choice() const {
  const auto* bag = std::get_if<BagReader>(&impl_->reader);
  return bag ? bag->choice() : "the front laser of a CARMEN log, with the odometry on its lines";
}

}  // namespace myriad

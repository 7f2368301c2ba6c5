#include "settings/value.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/text.hpp"
#include "settings/credentials.hpp"

namespace myriad {
namespace {

using Count = Setting::Count;
using Counts = std::vector<Count>;
using Path = std::filesystem::path;

template <class... Cases>
auto match(const Setting::Value& value, Cases... cases) {
  struct Overloads : Cases... {
    using Cases::operator()...;
  };
  return std::visit(Overloads{cases...}, value);
}

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  return to_number<Number>(trimmed(text));
}

template <class Integer>
std::optional<Integer> parse_whole(std::string_view text) {
  if (const auto exact = parse_number<Integer>(text)) return exact;

  // As an exponent, since 1.1 times 1000 is not quite 1100.
  std::string spelt(trimmed(text));
  if (spelt.ends_with('k') || spelt.ends_with('K')) spelt.replace(spelt.size() - 1, 1, "e3");
  if (spelt.ends_with('M')) spelt.replace(spelt.size() - 1, 1, "e6");
  const auto number = parse_number<double>(spelt);
  constexpr double first_inexact = 0x1p53;
  if (!number || *number != std::floor(*number) || std::abs(*number) >= first_inexact) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(*number);
  return std::in_range<Integer>(whole) ? std::optional<Integer>(whole) : std::nullopt;
}

template <class T>
std::optional<std::vector<T>> parse_list(std::string_view text, std::optional<T> (*parse_item)(std::string_view)) {
  text = trimmed(text, " [", " ]");
  std::vector<T> items;
  for (std::size_t begin = 0; !text.empty() && begin <= text.size();) {
    const std::size_t end = std::min(text.size(), text.find(',', begin));
    const auto item = parse_item(text.substr(begin, end - begin));
    if (!item) return std::nullopt;
    items.push_back(*item);
    begin = end + 1;
  }
  return items;
}

std::optional<Addresses> parse_addresses(std::string_view text) {
  const auto starts_entry = [&](std::size_t at) {
    const std::size_t mark = text.find_first_of("=,/:@?&", at);
    return mark != std::string_view::npos && mark > at && text[mark] == '=';
  };
  Addresses addresses;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    if (!starts_entry(begin)) return std::nullopt;
    // A URL may hold commas of its own.
    const std::size_t equals = text.find('=', begin);
    for (end = equals; end < text.size() && !(text[end] == ',' && starts_entry(end + 1));) ++end;
    const auto part = [&](std::size_t from, std::size_t to) { return trimmed(text.substr(from, to - from)); };
    if (!addresses.emplace(part(begin, equals), part(equals + 1, end)).second) return std::nullopt;
  }
  return addresses;
}

std::optional<std::string> parse_name(std::string_view text) { return std::string(trimmed(text, " \"", " \"")); }

/// Rows stand in brackets, as in JSON. Those around the whole may be left out.
std::optional<NumberRows> parse_rows(std::string_view text) {
  NumberRows rows;
  for (text = trimmed(text, " [", " ]"); !text.empty();) {
    const std::size_t end = std::min(text.size(), text.find(']'));
    const auto row = parse_list(text.substr(0, end), parse_number<double>);
    text = trimmed(text.substr(std::min(text.size(), end + 1)), " ,");
    if (!row || !(text.empty() || text.starts_with('['))) return std::nullopt;
    rows.push_back(*row);
  }
  return rows;
}

std::string bounds(const Range& range) {
  const bool has_min = std::isfinite(range.min), has_max = std::isfinite(range.max);
  if (has_min && has_max) return fmt::format(" from {} to {}", range.min, range.max);
  if (has_min) return fmt::format(" of at least {}", range.min);
  return has_max ? fmt::format(" of at most {}", range.max) : "";
}

}  // namespace

std::optional<Setting::Value> parse(const Setting& setting, std::string_view text) {
  using Parsed = std::optional<Setting::Value>;
  return match(
      setting.type, [](Setting::Null) { return Parsed(); },
      [&](bool) { return text == "true" || text == "false" ? Parsed(text == "true") : Parsed(); },
      [&](int) { return Parsed(parse_whole<int>(text)); }, [&](Count) { return Parsed(parse_whole<Count>(text)); },
      [&](double) { return Parsed(parse_number<double>(text)); },
      [&](const Counts&) { return Parsed(parse_list(text, parse_whole<Count>)); },
      [&](const std::string&) { return Parsed(std::string(text)); }, [&](const Path&) { return Parsed(Path(text)); },
      [&](const Addresses&) { return Parsed(parse_addresses(text)); },
      [&](const NumberRows&) { return Parsed(parse_rows(text)); },
      [&](const NameList&) { return Parsed(parse_list(text, parse_name)); },
      [&](const Pose2&) {
        const auto parts = parse_list(text, parse_number<double>);
        return parts && parts->size() == 3 ? Parsed(Pose2{(*parts)[0], (*parts)[1], (*parts)[2]}) : Parsed();
      });
}

std::string to_text(const Setting::Value& value) {
  return match(
      value, [](Setting::Null) { return std::string("null"); }, [](const Path& path) { return path.string(); },
      [](const Counts& counts) { return fmt::format("{}", fmt::join(counts, ",")); },
      [](const NumberRows& rows) { return rows.empty() ? "" : fmt::format("{}", rows); },
      [](const NameList& names) { return fmt::format("{}", fmt::join(names, ",")); },
      [](const Pose2& pose) { return fmt::format("{},{},{}", pose.x, pose.y, pose.yaw); },
      [](const Addresses& addresses) {
        std::string text;
        for (const auto& [name, address] : addresses)
          text += fmt::format("{}{}={}", text.empty() ? "" : ",", name, without_credentials(address));
        return text;
      },
      [](const auto& plain) { return fmt::to_string(plain); });
}

bool allows(const Setting& setting, const Setting::Value& value) {
  const auto in_range = [&](double number) {
    return std::isfinite(number) && number >= setting.range.min && number <= setting.range.max;
  };
  return match(
      value, [&](Setting::Null) { return setting.nullable; }, [](const Path&) { return true; },
      [&](const std::string& name) { return setting.names.empty() || std::ranges::count(setting.names, name) > 0; },
      [&](const Counts& counts) { return std::ranges::all_of(counts, in_range); },
      [](const Addresses& all) {
        return std::ranges::none_of(all, [](const auto& one) { return one.second.empty(); });
      },
      [&](const NumberRows& rows) {
        return std::ranges::all_of(rows, [&](const std::vector<double>& row) {
          return !row.empty() && row.size() == rows[0].size() && std::ranges::all_of(row, in_range);
        });
      },
      [](const NameList& names) { return std::ranges::count(names, std::string()) == 0; },
      [](const Pose2& pose) { return is_finite(pose); }, [&](auto number) { return in_range(number); });
}

std::string allowed_values(const Setting& setting) {
  const std::string range = bounds(setting.range);
  const std::string words = match(
      setting.type, [](bool) -> std::string { return "true or false"; },
      [&](double) { return (range.empty() ? "a finite number" : "a number") + range; },
      [&](Count) { return "a whole number" + (range.empty() ? " from 0 to 2^64 - 1" : range); },
      [&](const Counts&) { return "a list of whole numbers" + range + ", separated by commas"; },
      [&](const std::string&) {
        return setting.names.empty() ? "a text" : fmt::format("one of {}", fmt::join(setting.names, ", "));
      },
      [](const Path&) -> std::string { return "a path"; },
      [&](const NumberRows&) { return "numbers" + range + " in rows of one length, such as [[1, 0], [0, 1]]"; },
      [](const NameList&) -> std::string { return "a list of names, separated by commas"; },
      [](const Pose2&) -> std::string { return "three finite numbers X,Y,YAW"; },
      [](const Addresses&) -> std::string {
        return "NAME=ADDRESS for each camera, separated by commas, or a JSON object";
      },
      [&](auto) { return "a whole number" + range; });
  return setting.nullable ? words + ", or null" : words;
}

}  // namespace myriad

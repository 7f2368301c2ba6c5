#include "bags/ledger.hpp"

#include <fmt/core.h>

#include "formats/text.hpp"

namespace myriad {

std::string checked_name(std::string_view name) {
  if (name.size() > Ledger::max_name_bytes) {
    throw Malformed(fmt::format("the name {} is over the limit of {} bytes", excerpt(name), Ledger::max_name_bytes));
  }
  return printable(name);
}

Ledger::Entry& Ledger::enter(std::string_view name, std::string_view type, std::string_view serialization) {
  Topic topic{checked_name(name), checked_name(type)};
  if (const auto middle = topic.type.find("/msg/"); middle != std::string::npos) topic.type.erase(middle, 4);
  if (serialization == "ros1") topic.serialization = Serialization::ros1;
  if (serialization == "cdr") topic.serialization = Serialization::cdr;

  const auto key = std::tuple(topic.name, topic.type, topic.serialization);
  if (const auto known = entries_.find(key); known != entries_.end()) return known->second;
  if (entries_.size() == max_topics) {
    throw InputError(bag_, fmt::format("has over {} topics, which is the limit; filter it to fewer", max_topics));
  }
  return entries_.emplace(key, Entry{topic, wanted_(topic)}).first->second;
}

std::vector<Topic> Ledger::topics() const {
  std::vector<Topic> topics;
  topics.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) topics.push_back(entry.topic);
  return topics;
}

void Ledger::describe(std::string_view trait) {
  if (std::find(traits_.begin(), traits_.end(), trait) == traits_.end()) traits_.emplace_back(trait);
}

void Ledger::lose(const Place& place, const std::string& what) {
  if (losses_.size() < max_listed_losses) {
    losses_.push_back(place.text() + ": " + what);
  } else {
    ++unlisted_losses_;
  }
}

std::vector<std::string> Ledger::losses() const {
  std::vector<std::string> losses = losses_;
  if (unlisted_losses_ > 0) losses.push_back(fmt::format("{}: has further faults ({})", bag_.text(), unlisted_losses_));
  return losses;
}

}  // namespace myriad

#pragma once
#include <map>
#include <tuple>

#include "bags/bag.hpp"
#include "bags/unpacker.hpp"

namespace myriad {

/// What the files of one bag have in common: their topics, their kinds, and what was lost of them.
class Ledger {
 public:
  static constexpr std::size_t max_topics = 10'000, max_name_bytes = 1024, max_listed_losses = 5;

  struct Entry {
    Topic topic;
    bool wanted;
  };

  Ledger(const std::filesystem::path& bag, std::function<bool(const Topic&)> wanted, MessageOrder order)
      : bag_{bag}, wanted_(std::move(wanted)), order_(order), allowance_(bag_) {}

  /// The same entry for the same topic, in whichever file. It lives as long as the ledger.
  Entry& enter(std::string_view name, std::string_view type, std::string_view serialization);
  std::vector<Topic> topics() const;

  /// Notes a part of the format's description, such as "zstd chunks", once.
  void describe(std::string_view trait);
  const std::vector<std::string>& traits() const { return traits_; }

  void lose(const Place& place, const std::string& what);
  std::vector<std::string> losses() const;

  MessageOrder order() const { return order_; }
  Allowance& allowance() { return allowance_; }

 private:
  Place bag_;
  std::function<bool(const Topic&)> wanted_;
  MessageOrder order_;
  Allowance allowance_;
  std::map<std::tuple<std::string, std::string, Serialization>, Entry> entries_;
  std::vector<std::string> traits_, losses_;
  std::uint64_t unlisted_losses_ = 0;
};

/// The name of a topic or a type, made safe to show. Throws Malformed if it is overlong.
std::string checked_name(std::string_view name);

}  // namespace myriad

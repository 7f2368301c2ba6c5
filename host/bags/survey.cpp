#include "bags/survey.hpp"

#include <fmt/core.h>

#include "bags/cursor.hpp"
#include "formats/tally.hpp"
#include "formats/text.hpp"
#include "myriad/error.hpp"

namespace myriad {
namespace {

constexpr std::size_t max_lidars = 256, max_links = 100'000;

void add(LinkSummary& link, MessageKind kind, const Transform& transform) {
  const Pose3& pose = transform.parent_from_child;
  if (link.stamps.count > 0 && kind != MessageKind::static_tf) {
    link.moves = link.moves || gap(link.last, pose) > 1e-7;
    link.metres += (pose.position - link.last.position).head<2>().norm();
  }
  link.kind = kind;
  link.last = pose;
  link.stamps.add(transform.time);
}

void add(Survey& survey, const BagMessage& message) {
  const std::string& topic = message.topic->name;
  const MessageKind kind = kind_of(*message.topic);
  if (kind == MessageKind::other) return;
  if (kind == MessageKind::scan) {
    const ScanMessage scan = decode_scan(message);
    survey.lidars[{topic, "", std::string(scan.frame)}].add(scan.scan);
    return;
  }
  bool is_whole = true;
  for (const Transform& transform : decode_transforms(message)) {
    is_whole = is_whole && transform.is_valid;
    if (!transform.is_valid) continue;
    add(survey.links[{topic, std::string(transform.parent), std::string(transform.child)}], kind, transform);
  }
  if (!is_whole) throw Malformed("a pose in it is not finite, or its quaternion is no rotation");
}

}  // namespace

void LidarSummary::add(const Scan& scan) {
  if (returns == 0) example = scan;
  is_clock_set_back = stamps.add(scan.time) || is_clock_set_back;
  beams += scan.ranges.size();
  returns += std::ranges::count_if(scan.ranges, [&](float range) { return scan.is_return(range); });
}

Survey::Survey(std::filesystem::path location, Topics counted) : path(std::move(location)) {
  Bag bag(
      path, [counted](const Topic& topic) { return counted == Topics::all || kind_of(topic) != MessageKind::other; },
      MessageOrder::as_stored);
  Tally bad;
  while (const auto message = bag.next()) {
    Stamps& of_topic = topics[message->topic->name].recorded;
    for (Stamps* stamps : {&recorded, &of_topic}) stamps->add(message->recorded / 1e9);
    try {
      add(*this, *message);
    } catch (const Malformed& fault) {
      bad.add(fmt::format("message {} of {}", of_topic.count, printable(message->topic->name)), fault.what());
    }
    if (lidars.size() > max_lidars || links.size() > max_links) {
      throw InputError({path}, fmt::format("has over {} scan frames or over {} tf links; record fewer topics",
                                           max_lidars, max_links));
    }
  }
  for (const Topic& topic : bag.topics()) {
    topics[topic.name].type = topic.type + (topic.serialization == Serialization::other ? ", unknown encoding" : "");
  }
  format = bag.format();
  bad_messages = bad.count;
  warnings = bag.warnings();
  bad.report(warnings, "skipped", "bad message");
}

}  // namespace myriad

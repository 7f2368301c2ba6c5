#include "bags/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "formats/text.hpp"

namespace myriad {
namespace {

/// The first few of some items, for a message.
std::string listed(const auto& items, const auto& text_of) {
  constexpr std::size_t most = 12;
  std::string text;
  std::size_t count = 0;
  for (const auto& item : items) {
    if (count++ == most) return text + fmt::format(" and {} more", items.size() - most);
    text += (count > 1 ? ", " : "") + text_of(item);
  }
  return count == 0 ? "none" : text;
}

/// A name as a user may type it, without blanks and a leading slash.
std::string bare(const std::string& name) {
  const std::size_t begin = name.find_first_not_of(" /");
  return begin == std::string::npos ? "" : name.substr(begin, name.find_last_not_of(' ') + 1 - begin);
}

std::string frame_text(const std::string& frame) { return frame.empty() ? "(no name)" : printable(frame); }

/// Narrows some candidates down to those that pass a test, unless none does.
template <class T>
void prefer(std::vector<T>& candidates, const auto& test) {
  if (std::ranges::any_of(candidates, test)) std::erase_if(candidates, [&](const T& one) { return !test(one); });
}

bool moves(const Survey& survey, const Chain& chain) {
  return std::ranges::any_of(chain, [&](const Hop& hop) { return survey.links.at(hop.link).moves; });
}

Pose3 last_pose(const Survey& survey, const Chain& chain) {
  return compose(chain, [&](const Series& link) { return survey.links.at(link).last; });
}

/// The stamps of the link that does a chain's driving.
const Stamps& stamps_of(const Survey& survey, const Chain& chain) {
  const auto driving = std::ranges::max_element(chain, {}, [&](const Hop& hop) {
    const LinkSummary& link = survey.links.at(hop.link);
    return std::tuple(link.kind != MessageKind::static_tf, link.metres, link.moves);
  });
  return survey.links.at(driving->link).stamps;
}

/// One way to get the base's odometry.
struct Route {
  Chain chain;
  std::string base;

  const Series& source() const { return chain.front().link; }
};

class Chooser {
 public:
  Chooser(const Survey& survey, const BagSettings& settings)
      : survey_(survey),
        settings_{settings.scan_topics, bare(settings.odom_topic), bare(settings.odom_frame), bare(settings.base_frame),
                  settings.mount} {}

  Choice choose() && {
    choose_scans();
    gather_links();
    choose_odometry();
    if (!choice_.base.empty()) place_lidars();
    if (choice_.problems.empty()) check_clocks();
    return std::move(choice_);
  }

 private:
  template <class... Values>
  void lack(fmt::format_string<Values...> text, Values&&... values) {
    choice_.problems.push_back(fmt::format(text, std::forward<Values>(values)...));
  }

  bool sees(const ChosenLidar& lidar) const { return survey_.lidars.at(lidar.scans).returns > 0; }
  MessageKind kind(const Series& link) const { return survey_.links.at(link).kind; }

  void choose_scans() {
    if (survey_.lidars.empty()) {
      return lack("it holds no readable sensor_msgs/LaserScan message, so record the lidar's topic too (topics: {})",
                  listed(survey_.topics, [](const auto& topic) {
                    return fmt::format("{} [{}]", printable(topic.first), printable(topic.second.type));
                  }));
    }
    std::set<std::string> asked, present;
    std::istringstream names(settings_.scan_topics);
    for (std::string name; std::getline(names, name, ',');) asked.insert(bare(name));
    asked.erase("");

    std::map<std::string, std::vector<std::string>> topics_by_frame;
    for (const auto& [scans, summary] : survey_.lidars) {
      present.insert(scans.topic);
      if (!asked.empty() && !asked.contains(bare(scans.topic))) continue;
      choice_.lidars.push_back({scans});
      if (asked.empty() && summary.returns > 0) topics_by_frame[scans.frame].push_back(scans.topic);
    }
    for (const std::string& topic : present) asked.erase(bare(topic));
    if (!asked.empty()) {
      lack("bag.scan_topics names {}, but the scans are on {}", listed(asked, printable), listed(present, printable));
    }
    for (const auto& [frame, topics] : topics_by_frame) {
      if (topics.size() == 1) continue;
      lack("the topics {} each carry scans of the frame {}, so choose with --set bag.scan_topics=TOPIC",
           listed(topics, printable), frame_text(frame));
    }
  }

  /// Sorts the links into those that may be odometry and those that hold the robot together.
  void gather_links() {
    std::vector<Series> tf;
    for (const auto& [link, summary] : survey_.links) {
      if (summary.kind == MessageKind::odometry) {
        sources_.push_back(link);
      } else if (!link.parent.empty() && !link.frame.empty() && link.parent != link.frame) {
        tf.push_back(link);
      }
    }
    // Simulators put their truth on other topics of this type, and each robot of a fleet may have its own tf.
    prefer(tf, [](const Series& link) {
      const std::string name = "/" + link.topic;
      return name.ends_with("/tf") || name.ends_with("/tf_static");
    });
    prefer(tf, [&](const Series& link) {
      const std::string topic = bare(link.topic), space = topic.substr(0, topic.rfind('/') + 1);
      return std::ranges::any_of(choice_.lidars,
                                 [&](const ChosenLidar& lidar) { return bare(lidar.scans.topic).starts_with(space); });
    });

    std::set<std::string> children;
    for (const Series& link : tf) {
      if (!names_truth(link.parent)) children.insert(link.frame);
    }
    const auto is_fixed = [&](const std::string& frame) {
      return frame == settings_.odom_frame || (!names_base(frame) && (names_odometry(frame) || names_truth(frame)));
    };
    for (const Series& link : tf) {
      const bool drives_base = names_base(link.frame) && !names_base(link.parent) && !children.contains(link.parent) &&
                               survey_.links.at(link).metres > 0;
      if (is_fixed(link.parent) || drives_base) {
        sources_.push_back(link);
      } else {
        body_.insert({{link.parent, link}, {link.frame, link}});
      }
    }
  }

  bool may_be_odometry(const Series& link) const {
    const bool is_topic = kind(link) == MessageKind::odometry;
    if (!settings_.odom_topic.empty()) return is_topic && bare(link.topic) == settings_.odom_topic;
    if (is_topic ? names_truth(link.topic) : names_odometry(link.frame) && !names_base(link.frame)) return false;
    if (names_truth(link.frame) && link.frame != settings_.base_frame) return false;
    if (settings_.odom_frame.empty()) return !names_truth(link.parent);
    return link.parent == settings_.odom_frame || link.parent.empty();
  }

  /// What an Odometry message with no child frame is taken to move: the root of the frames round the lidar.
  std::string unnamed_child() const {
    if (!settings_.base_frame.empty()) return settings_.base_frame;
    if (choice_.lidars.empty()) return "base_link";
    const std::string& lidar = choice_.lidars.back().scans.frame;
    std::vector<std::string> frames = JoinedFrames(body_, lidar).nearest_first();
    std::set<std::string> children;
    for (const auto& [frame, link] : body_) children.insert(link.frame);
    prefer(frames, names_base);
    prefer(frames, [&](const std::string& frame) { return !children.contains(frame); });
    return frames.front() != lidar || names_base(lidar) ? frames.front() : "base_link";
  }

  std::optional<Route> route_from(const Series& source) const {
    const JoinedFrames robot(body_, source.frame.empty() ? unnamed_child() : source.frame);
    std::vector<std::string> bases = robot.nearest_first();
    prefer(bases, names_base);
    Route route{{}, settings_.base_frame.empty() ? bases.front() : settings_.base_frame};
    if (!robot.has(route.base)) return std::nullopt;
    route.chain = robot.chain_to(route.base);
    route.chain.insert(route.chain.begin(), {source});
    const auto is_static = [&](const Hop& hop) { return kind(hop.link) == MessageKind::static_tf; };
    return std::ranges::all_of(route.chain, is_static) ? std::nullopt : std::optional(route);
  }

  void choose_odometry() {
    constexpr std::size_t most_sources = 64;
    std::vector<Series> likely = sources_;
    std::erase_if(likely, [&](const Series& source) { return !may_be_odometry(source); });
    // Trackers hang each object that they see on the odometry's frame.
    if (likely.size() > most_sources) prefer(likely, [](const Series& source) { return names_base(source.frame); });
    if (likely.size() > most_sources) likely.resize(most_sources);

    std::vector<Route> routes;
    for (const Series& source : likely) {
      if (const auto route = route_from(source)) routes.push_back(*route);
    }
    if (routes.empty()) return lack_odometry();

    prefer(routes, [&](const Route& route) {
      const JoinedFrames robot(body_, route.base);
      return std::ranges::any_of(choice_.lidars, [&](const auto& lidar) { return robot.has(lidar.scans.frame); });
    });
    prefer(routes, [](const Route& route) { return names_base(route.base); });
    prefer(routes, [&](const Route& route) { return moves(survey_, route.chain); });
    double longest = 0;
    for (const Route& route : routes) longest = std::max(longest, stamps_of(survey_, route.chain).elapsed());
    prefer(routes, [&](const Route& route) { return stamps_of(survey_, route.chain).elapsed() > longest / 2; });
    // tf has the odometry that the robot itself went by.
    prefer(routes, [&](const Route& route) { return kind(route.source()) != MessageKind::odometry; });
    prefer(routes, [](const Route& route) { return route.base.ends_with("base_footprint"); });

    choice_.odometry = routes.front().chain;
    choice_.base = routes.front().base;
    if (routes.size() == 1) return;
    lack("the odometry could be any of {}, so choose with bag.odom_topic, bag.odom_frame or bag.base_frame",
         listed(routes, [](const Route& route) { return link_text(route.source()); }));
  }

  void lack_odometry() {
    std::vector<Series> found = sources_;
    for (const auto& [frame, link] : body_) {
      if (frame == link.parent) found.push_back(link);
    }
    lack(
        "no odometry{}{} leads to {}, so record it, or name it with bag.odom_topic, bag.odom_frame and "
        "bag.base_frame (a pose on a map, ground truth and a static link are not taken for it; links: {})",
        settings_.odom_topic.empty() ? "" : " on the topic " + printable(settings_.odom_topic),
        settings_.odom_frame.empty() ? "" : " in the frame " + printable(settings_.odom_frame),
        settings_.base_frame.empty() ? "the robot's base" : "the frame " + printable(settings_.base_frame),
        listed(found, link_text));
  }

  void place_lidars() {
    const JoinedFrames robot(body_, choice_.base);
    std::set<std::string> unplaced;
    for (ChosenLidar& lidar : choice_.lidars) {
      if (robot.has(lidar.scans.frame)) {
        lidar.mount = robot.chain_to(lidar.scans.frame);
        continue;
      }
      lidar.given = settings_.mount;
      if (sees(lidar)) unplaced.insert(lidar.scans.frame);
    }
    if (unplaced.size() > 1) {
      lack(
          "tf does not place the scan frames {} on {}, so record /tf_static too, or take one lidar with "
          "--set bag.scan_topics=TOPIC and give its pose with --set bag.mount=X,Y,YAW",
          listed(unplaced, frame_text), frame_text(choice_.base));
    } else if (unplaced.size() == 1 && !settings_.mount) {
      lack("tf does not place the scan frame {} on {}, so give the lidar's pose there with --set bag.mount=X,Y,YAW",
           frame_text(*unplaced.begin()), frame_text(choice_.base));
    } else if (unplaced.empty() && settings_.mount) {
      choice_.warnings.emplace_back("bag.mount is not used, since tf places the scans");
    }
    drop_tilted_lidars();
  }

  void drop_tilted_lidars() {
    std::vector<std::string> tilted;
    std::erase_if(choice_.lidars, [&](const ChosenLidar& lidar) {
      const double tilt = tilt_degrees(last_pose(survey_, lidar.mount));
      if (tilt <= max_tilt || moves(survey_, lidar.mount)) return false;
      tilted.push_back(fmt::format("{} in the frame {} is tilted {:.0f} degrees from level",
                                   printable(lidar.scans.topic), frame_text(lidar.scans.frame), tilt));
      return true;
    });
    for (const std::string& text : tilted) {
      if (choice_.lidars.empty()) {
        lack("{}, so take a lidar that is within {} degrees", text, max_tilt);
      } else {
        choice_.warnings.push_back("left out a lidar: " + text);
      }
    }
  }

  void check_clocks() {
    if (!moves(survey_, choice_.odometry)) return;  // At rest, it may be published at any time.
    const Stamps& odometry = stamps_of(survey_, choice_.odometry);
    const auto overlaps = [&](const ChosenLidar& lidar) {
      const Stamps& scans = survey_.lidars.at(lidar.scans).stamps;
      return scans.earliest < odometry.latest + max_disorder && odometry.earliest < scans.latest + max_disorder;
    };
    if (std::ranges::none_of(choice_.lidars, overlaps)) choice_.problems.push_back(clock_mismatch(survey_, choice_));
  }

  const Survey& survey_;
  BagSettings settings_;
  std::vector<Series> sources_;
  LinksByFrame body_;
  Choice choice_;
};

}  // namespace

Choice choose(const Survey& survey, const BagSettings& settings) { return Chooser(survey, settings).choose(); }

std::string link_text(const Series& link) {
  return fmt::format("{} > {} on {}", frame_text(link.parent), frame_text(link.frame), printable(link.topic));
}

std::string mount_text(const Pose3& mount) {
  const Pose2 flat = projected(mount);
  const auto rounded = [](double value) { return std::round(1000 * value) / 1000 + 0.0; };  // Never "-0".
  return fmt::format("{},{},{}{}{}", rounded(flat.x), rounded(flat.y), rounded(flat.yaw),
                     uprightness(mount) < 0 ? " upside down" : "",
                     tilt_degrees(mount) < 1 ? "" : fmt::format(" tilted {:.0f} degrees", tilt_degrees(mount)));
}

std::string mount_text(const Survey& survey, const ChosenLidar& lidar) {
  if (lidar.given) return mount_text(lifted(*lidar.given)) + " as given";
  return moves(survey, lidar.mount) ? "a pose that changes" : mount_text(last_pose(survey, lidar.mount));
}

std::string describe(const Survey& survey, const Choice& choice) {
  const auto lidar_text = [&](const ChosenLidar& lidar) {
    const bool is_blind = survey.lidars.at(lidar.scans).returns == 0;
    return fmt::format("{} ({} {})", printable(lidar.scans.topic), frame_text(lidar.scans.frame),
                       is_blind ? "with no returns" : "at " + mount_text(survey, lidar));
  };
  const Series& source = choice.odometry.front().link;
  return fmt::format("scans {}; odometry {}", listed(choice.lidars, lidar_text),
                     link_text({source.topic, source.parent, choice.base}));
}

std::string clock_mismatch(const Survey& survey, const Choice& choice) {
  const auto span = [](const Stamps& stamps) {
    return fmt::format("from {:.3f} to {:.3f} s", stamps.earliest, stamps.latest);
  };
  return fmt::format(
      "no scan has odometry at its time: the scans are stamped {} and the odometry {}, so record both on one clock",
      span(survey.lidars.at(choice.lidars.front().scans).stamps), span(stamps_of(survey, choice.odometry)));
}

}  // namespace myriad

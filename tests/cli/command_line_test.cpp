#include "cli/command_line.hpp"

#include "settings/example.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Words = std::vector<std::string>;

/// The last command that ran, by its place in the list, and what it was given.
int ran = 0;
Example given;

template <int Number>
void note(const Example& example, const Settings&) {
  ran = Number;
  given = example;
}

std::string run(const Words& arguments) {
  ran = 0;
  return run_command_line(
      {{"follow", "Follows.", note<1>}, {"bench engine", "Times.", note<2>}, {"bench follow", "Times too.", note<3>}},
      arguments);
}

std::function<void()> running(const Words& arguments) {
  return [arguments] { run(arguments); };
}

TEST(CommandLine, TopLevelKeysAreFlagsAndTheRestGoThroughSet) {
  run({"follow", "--initial-pose", "-1,-.5,-3", "--video", "--particles=1M", "--sweep", "[1k,2k]", "--set",
       "sensor.sigma=0.5", "--set", "topic=a=b"});
  EXPECT_THAT(given.initial_pose, testing::Optional(testing::FieldsAre(-1, -0.5, -3)));
  EXPECT_TRUE(given.video);
  EXPECT_EQ(given.particles, 1'000'000);
  EXPECT_THAT(given.sweep, testing::ElementsAre(1000, 2000));
  EXPECT_EQ(given.sigma, 0.5);
  EXPECT_EQ(given.topic, "a=b");
}

TEST(CommandLine, FlagsOverrideTheFileAndEarlierFlags) {
  const Scratch scratch;
  const std::string file = scratch.write("c.json", R"({"seed": 2, "video": true, "gait": "run", "topic": "a"})");
  run({"follow", "--seed", "3", "--set", "topic=b", file, "--video=false", "--seed", "4", "--set", "seed=5"});
  EXPECT_EQ(given.seed, 5);
  EXPECT_EQ(given.topic, "b");
  EXPECT_FALSE(given.video);
  EXPECT_EQ(given.gait, Gait::run);

  run({"bench", "--video", "--set", "seed=6", file});
  EXPECT_EQ(given.seed, 6);
  EXPECT_EQ(given.gait, Gait::run);
}

TEST(CommandLine, TheSecondWordDefaultsToTheFirstListed) {
  run({"bench", "follow"});
  EXPECT_EQ(ran, 3);
  run({"bench", "--seed", "2"});
  EXPECT_EQ(ran, 2);
}

TEST(CommandLine, AMisspeltFlagOrCommandGetsTheNearest) {
  EXPECT_THAT(running({"follow", "--inital-pose", "-1,2,3"}), is_refused_with("--inital-pose", "is --initial-pose"));
  EXPECT_THAT(running({"follow", "--sigma=1"}), is_refused_with("--sigma", "--set sensor.sigma=VALUE"));
  EXPECT_THAT(running({"folow"}), is_refused_with("folow", "`myriad follow`"));
  EXPECT_THAT(running({"bench", "folow"}), is_refused_with("`myriad bench follow`"));
  EXPECT_EQ(ran, 0);
}

TEST(CommandLine, WrongUsageIsRefused) {
  EXPECT_THAT(running({}), is_refused_with("--help"));
  EXPECT_THAT(running({"follow", "--seed"}), is_refused_with("--seed"));
  EXPECT_THAT(running({"follow", "--map", "--out", "here"}), is_refused_with("--map has no value"));
  EXPECT_THAT(running({"follow", "--set", "seed"}), is_refused_with("KEY=VALUE"));
  EXPECT_THAT(running({"follow", "--particles", "-5"}), is_refused_with("particles is -5"));
  EXPECT_THAT(running({"follow", "--initial-pose", "1", "2", "3"}), is_refused_with("initial_pose is 1", "X,Y,YAW"));
  EXPECT_THAT(running({"follow", "a.json", "b.json"}), is_refused_with("b.json"));
  EXPECT_THAT(running({"config"}), is_refused_with("myriad config follow"));
  EXPECT_THAT(running({"config", "follow", "--shema"}), is_refused_with("--shema", "--schema"));
}

TEST(CommandLine, HelpVersionAndConfigAreTextAndRunNothing) {
  EXPECT_THAT(run({"--help"}), AllOf(HasSubstr("bench follow"), HasSubstr("Times too."), HasSubstr("config")));
  EXPECT_THAT(run({"--version"}), testing::MatchesRegex("myriad [0-9.]+\nBack ends: cpu(, cuda)?\n"));
  EXPECT_THAT(run({"config", "bench"}), HasSubstr("\"sigma\": 0.08"));
  EXPECT_THAT(run({"config", "bench", "follow", "--schema"}), HasSubstr("json-schema.org"));
  EXPECT_THAT(run({"config", "--markdown", "follow"}), HasSubstr("| `seed` |"));
  EXPECT_THAT(run({"follow", "--help"}), AllOf(HasSubstr("--initial-pose X,Y,YAW"), HasSubstr("walk|run")));
  EXPECT_EQ(ran, 0);
}

}  // namespace
}  // namespace myriad::test

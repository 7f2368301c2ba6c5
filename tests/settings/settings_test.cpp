#include <nlohmann/json.hpp>

#include "settings/describe.hpp"
#include "settings/example.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SettingsTest : public testing::Test {
 protected:
  SettingsTest() { declare(settings, example); }

  void load(const std::string& text) { settings.load(scratch.write("c.json", text)); }
  std::function<void()> loading(const std::string& text) {
    return [this, text] { load(text); };
  }
  std::function<void()> setting(const std::string& key, const std::string& text) {
    return [this, key, text] { settings.set(key, text); };
  }

  Scratch scratch;
  Example example;
  Settings settings;
};

TEST_F(SettingsTest, AddressesAreReadWholeAndWrittenWithoutCredentials) {
  Addresses streams;
  settings.add("streams", streams, "Cameras.");
  load(R"({"streams": {"a": 0, "b": "rtsp://me:p@s/s@door:554/main"}})");
  EXPECT_EQ(streams, (Addresses{{"a", "0"}, {"b", "rtsp://me:p@s/s@door:554/main"}}));
  EXPECT_EQ(settings.to_json()["streams"], Json({{"a", "0"}, {"b", "rtsp://***@door:554/main"}}));

  settings.set("streams", "a=http://door/cgi?user=me&key=1,2, b=/dev/video2,c=rtsp://door/pw=x@y");
  EXPECT_EQ(streams["a"], "http://door/cgi?user=me&key=1,2");
  EXPECT_EQ(settings.to_json()["streams"],
            Json({{"a", "http://door/cgi?***"}, {"b", "/dev/video2"}, {"c", "rtsp://***"}}));

  const auto keeps_it_secret = testing::ThrowsMessage<InputError>(Not(HasSubstr("secret")));
  EXPECT_THAT(setting("streams", "rtsp://me:secret@door"), keeps_it_secret);
  EXPECT_THAT(setting("streams", "a=0,a=rtsp://me:secret@door"), keeps_it_secret);
  EXPECT_THAT(loading(R"({"streams": ["rtsp://me:secret@door"]})"), keeps_it_secret);
  EXPECT_THAT(loading(R"({"streams": {"a": "rtsp://me:secret@door" "b": 0}})"), keeps_it_secret);
}

TEST_F(SettingsTest, AFileSetsEveryTypeAndLeavesTheRest) {
  load(R"({"video": true, "particles": "64k", "sweep": [1000, "1M"], "gait": "run", "topic": "front",
           "initial_pose": [-1, 2.5, -0.5], "sensor": {"sigma": 1}, "motion.turn": {"noise": 0.3}})");
  EXPECT_TRUE(example.video);
  EXPECT_EQ(example.particles, 64'000);
  EXPECT_THAT(example.sweep, ElementsAre(1000, 1'000'000));
  EXPECT_EQ(example.gait, Gait::run);
  EXPECT_EQ(example.topic, "front");
  EXPECT_THAT(example.initial_pose, testing::Optional(testing::FieldsAre(-1, 2.5, -0.5)));
  EXPECT_EQ(example.sigma, 1);
  EXPECT_EQ(example.noise, 0.3);
  EXPECT_EQ(example.beams, 60);
}

TEST_F(SettingsTest, CountsTakeSuffixesAndExponents) {
  for (const auto& [text, count] : {std::pair{"7", 7}, {"1.1k", 1100}, {"2M", 2'000'000}, {"1e6", 1'000'000}}) {
    settings.set("particles", text);
    EXPECT_EQ(example.particles, count);
  }
  settings.set("sweep", "1k, 64k,1M");
  EXPECT_THAT(example.sweep, ElementsAre(1000, 64'000, 1'000'000));
  for (const char* text : {"0", "-5", "1.5", "1m", "1,000", "300M", "1e400", "nan", "k"})
    EXPECT_THAT(setting("particles", text), is_refused_with("particles", text, "from 1 to 268435456"));
  EXPECT_THAT(setting("sweep", "1k,,2k"), is_refused_with("sweep", "1k,,2k"));
}

TEST_F(SettingsTest, SeedsAreExactTo64Bits) {
  load(R"({"seed": 18446744073709551615})");
  EXPECT_EQ(example.seed, 18446744073709551615U);
  settings.set("seed", "9007199254740993");
  EXPECT_EQ(settings.to_json()["seed"].dump(), "9007199254740993");
  for (const char* text : {"18446744073709551616", "9007199254740993.0", "-1"})
    EXPECT_THAT(setting("seed", text), is_refused_with("seed", text));
}

TEST_F(SettingsTest, NullEmptiesOnlyAnOptional) {
  example.particles = 5;
  example.initial_pose = Pose2{};
  load(R"({"particles": null})");
  settings.set("initial_pose", "null");
  EXPECT_FALSE(example.particles || example.initial_pose);
  EXPECT_THAT(loading(R"({"seed": null})"), is_refused_with("seed is null"));
}

TEST_F(SettingsTest, PathsAreRelativeToTheirFileAndWrittenAbsolute) {
  load(R"({"map": "maps/a.yaml"})");
  EXPECT_EQ(example.map, scratch / "maps/a.yaml");
  EXPECT_EQ(settings.to_json()["out"], (std::filesystem::current_path() / "out").string());
  load(R"({"map": "", "out": "/results"})");
  EXPECT_EQ(settings.to_json()["map"], "");
  EXPECT_EQ(example.out, "/results");
}

TEST_F(SettingsTest, ABadValueIsRefusedWithFileLineKeyValueAndRemedy) {
  EXPECT_THAT(loading("{\n\"sensor\": {\n\"sigma\": -0.1\n}}"),
              is_refused_with("c.json:3: sensor.sigma is -0.1; give a number from 0.01 to 2 (m)"));
  EXPECT_THAT(loading(R"({"sensor": {"sigma": "0.1"}})"), is_refused_with("sensor.sigma is \"0.1\"", "without quotes"));
  EXPECT_THAT(loading(R"({"sensor": {"beams": 2.5}})"), is_refused_with("sensor.beams is 2.5", "whole"));
  EXPECT_THAT(loading(R"({"video": 1})"), is_refused_with("video is 1", "true or false"));
  EXPECT_THAT(loading(R"({"map": 3})"), is_refused_with("map is 3", "a path"));
  EXPECT_THAT(loading(R"({"gait": "trot"})"), is_refused_with("trot", "one of walk, run"));
  EXPECT_THAT(loading(R"({"initial_pose": [1, 2]})"), is_refused_with("initial_pose is [1,2]", "X,Y,YAW"));
  EXPECT_THAT(loading(R"({"sensor": 3})"), is_refused_with("sensor is a group", "sensor.sigma"));
}

TEST_F(SettingsTest, NanAndInfinityAreRefusedByKey) {
  for (const std::string token : {"NaN", "nan", "inf", "Infinity", "-Infinity", "1e999"}) {
    EXPECT_THAT(loading("{\"seed\": 1,\n\"motion\": {\"turn\": {\"noise\": " + token + "\n}}}"),
                is_refused_with("c.json:2:", "motion.turn.noise", token));
    EXPECT_THAT(setting("motion.turn.noise", token), is_refused_with("motion.turn.noise is " + token));
    EXPECT_THAT(setting("initial_pose", "0,0," + token), is_refused_with("initial_pose", token));
  }
}

TEST_F(SettingsTest, AnUnknownKeyIsRefusedWithTheNearest) {
  EXPECT_THAT(loading(R"({"sensor": {"sgima": 1}})"), is_refused_with("c.json:1:", "sgima", "is sensor.sigma"));
  EXPECT_THAT(loading(R"({"snesor": {"beams": 1}})"), is_refused_with("is sensor.beams"));
  EXPECT_THAT(loading(R"({"motion": {"sigma": 1}})"), is_refused_with("motion.sigma", "is sensor.sigma"));
  EXPECT_THAT(loading(R"({"sensor": {"seed": 1}})"), is_refused_with("is seed"));
  EXPECT_THAT(loading(R"({"extras": {}})"), is_refused_with("extras"));
  EXPECT_THAT(setting("noise", "1"), is_refused_with("is motion.turn.noise"));
  EXPECT_THAT(setting("pose", "1"), is_refused_with("is initial_pose"));
}

TEST_F(SettingsTest, AKeyGivenTwiceIsRefusedWithBothLines) {
  EXPECT_THAT(loading("{\"seed\": 1,\n\"seed\": 2}"), is_refused_with("c.json:2:", "seed", "line 1"));
  EXPECT_THAT(loading(R"({"sensor": {"sigma": 1}, "sensor.sigma": 2})"), is_refused_with("sensor.sigma", "already"));
}

TEST_F(SettingsTest, AMissingEmptyOrMalformedFileIsRefused) {
  EXPECT_THAT([&] { settings.load(scratch / "none.json"); }, is_refused_with("none.json", "No such file"));
  EXPECT_THAT([&] { settings.load(scratch.path()); }, is_refused_with("is a folder"));
  EXPECT_THAT(loading(" \n"), is_refused_with("c.json", "empty"));
  EXPECT_THAT(loading("[1]"), is_refused_with("c.json", "array"));
  EXPECT_THAT(loading("{\n\"seed\": 1,\n}"), is_refused_with("c.json:3:", "not valid JSON"));
  EXPECT_THAT(loading("\n\n" + std::string(100'000, '[')), is_refused_with("c.json:3:", "deeply"));
  EXPECT_THAT(loading(std::string(2'000'000, 'x')), is_refused_with("over the limit of 1 MiB"));
  EXPECT_THAT(loading(std::string("\n\0{}", 4)), is_refused_with("c.json:2:"));
  const std::string whole = R"({"sensor": {"sigma": 0.5}, "sweep": [1, "2k"]})";
  for (std::size_t size = 1; size < whole.size(); ++size)
    EXPECT_THAT(loading(whole.substr(0, size)), is_refused_with("c.json:1:"));
}

TEST_F(SettingsTest, CommentsAByteOrderMarkCrlfAndASchemaAreAllowed) {
  load("\xEF\xBB\xBF// Mine.\r\n{\r\n\"$schema\": \"s.json\", /* the best */ \"seed\": 4\r\n}\r\n");
  EXPECT_EQ(example.seed, 4);
}

TEST_F(SettingsTest, ASummaryOrItsConfigRepeatsTheRun) {
  settings.set("initial_pose", "-0.1,.2,1e-3");
  settings.set("sensor.sigma", "0.30000000000000004");
  settings.set("gait", "run");
  const Json config = settings.to_json();
  const Json summary = {{"format", 1}, {"rows", {{{"ms", 1}}, {{"ms", 2}}}}, {"config", config}};
  for (const Json& file : {summary, config}) {
    example = {};
    load(file.dump());
    EXPECT_EQ(settings.to_json(), config);
    EXPECT_EQ(example.sigma, 0.30000000000000004);
  }
  EXPECT_THAT(loading("{\"config\": {\n\"sed\": 1}}"), is_refused_with("c.json:2:", "\"sed\"", "is seed"));
  EXPECT_THAT(loading(R"({"format": 2, "config": {}})"), is_refused_with("format is 2", "newer"));
}

TEST_F(SettingsTest, ACallersStructGetsTheSameMessages) {
  EXPECT_EQ(checked(example).beams, 60);
  example.sigma = 3;
  EXPECT_THAT([&] { checked(example); }, is_refused_with("sensor.sigma is 3; give a number from 0.01 to 2 (m)"));
  example.gait = static_cast<Gait>(7);
  EXPECT_THAT([&] { settings.check(); }, is_refused_with("gait is 7"));
}

TEST_F(SettingsTest, AMissingInputIsAskedForByItsFlag) {
  EXPECT_THAT([&] { settings.require("map"); }, is_refused_with("--map"));
  EXPECT_THAT([&] { settings.require("initial_pose"); }, is_refused_with("--initial-pose"));
  EXPECT_NO_THROW(settings.require("out"));
}

TEST_F(SettingsTest, DefaultsSchemaAndTableComeFromTheDeclaration) {
  settings.set("sensor.sigma", "1");
  load(defaults_text(settings));
  EXPECT_EQ(example.sigma, 0.08);

  const Json sensor = Json::parse(schema_text(settings))["properties"]["sensor"];
  EXPECT_EQ(sensor["additionalProperties"], false);
  EXPECT_EQ(sensor["properties"]["sigma"], Json::parse(R"-({"type": ["number"], "minimum": 0.01, "maximum": 2,
                                                            "default": 0.08, "description": "The spread. (m)"})-"));
  EXPECT_THAT(markdown_table(settings),
              HasSubstr("| `sensor.sigma` | `0.08` | m | a number from 0.01 to 2 | The spread. |\n"));
}

TEST_F(SettingsTest, MatricesAndNamesSurviveAFileAndAFlag) {
  NumberRows matrix;
  NameList titles;
  settings.add("matrix", matrix, "", {-9, 9}, "A matrix.");
  settings.add("titles", titles, "Some titles.");
  load(R"({"matrix": [[1, 0.1], [-2, 3]], "titles": ["flow, m3", "year"]})");
  const std::string saved = settings.to_json().dump();
  settings.set("matrix", "4, 5");
  settings.set("titles", "a, b c");
  EXPECT_EQ(matrix, (NumberRows{{4, 5}}));
  EXPECT_EQ(titles, (NameList{"a", "b c"}));
  load(saved);
  EXPECT_EQ(matrix, (NumberRows{{1, 0.1}, {-2, 3}}));
  EXPECT_EQ(titles, (NameList{"flow, m3", "year"}));

  for (const char* wrong : {"[[1, 2], [3]]", "[[1], 2]", "[1, [2]]", "[[10]]", "1 2"})
    EXPECT_THAT([&] { settings.set("matrix", wrong); }, is_refused_with("matrix is", "rows of one length")) << wrong;
  EXPECT_THAT([&] { load(R"({"titles": [1]})"); }, is_refused_with("titles is", "list of names"));
}

}  // namespace
}  // namespace myriad::test

#include "bags/bag.hpp"

#include <fmt/core.h>
#include <sqlite3.h>
#include <zlib.h>
#include <zstd.h>

#include <map>

#include "bags/cursor.hpp"
#include "bags/fixtures.hpp"
#include "support/files.hpp"

namespace myriad {
namespace {

namespace fs = std::filesystem;
using test::bags, test::copy_bag, test::is_refused_with, test::read_file, test::Scratch;
using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;
using Lines = std::vector<std::string>;

struct Reading {
  Lines messages, warnings;
  std::vector<Topic> topics;
  std::string format;
};

Reading read_bag(const fs::path& path, std::string_view unwanted = "") {
  Bag bag(path, [&](const Topic& topic) { return topic.name != unwanted; });
  Lines messages;
  while (const auto message = bag.next()) {
    const auto crc = crc32_z(0, reinterpret_cast<const Bytef*>(message->payload.data()), message->payload.size());
    messages.push_back(fmt::format("{} {} {:08x}", message->topic->name, message->recorded, crc));
  }
  EXPECT_FALSE(bag.next());
  return {messages, bag.warnings(), bag.topics(), bag.format()};
}

/// The messages that the script gave to the writers.
Lines written(int ros) {
  Lines lines;
  std::ifstream file(bags / fmt::format("ros{}_messages.txt", ros));
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

Lines first(Lines lines, std::size_t count) {
  lines.resize(count);
  return lines;
}

template <class Number>
std::string raw(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string counted(const std::string& text) { return raw<std::uint32_t>(text.size()) + text; }
std::string record(char opcode, const std::string& content) {
  return opcode + raw<std::uint64_t>(content.size()) + content;
}

/// An MCAP file's start, with one topic on channel 1.
const std::string mcap_start =
    "\x89MCAP0\r\n" + record(1, counted("ros2") + counted("")) +
    record(4, raw<std::uint16_t>(1) + raw<std::uint16_t>(0) + counted("/a") + counted("cdr") + counted(""));

std::string mcap_message(const std::string& payload) {
  return record(5, raw<std::uint16_t>(1) + std::string(20, 0) + payload);
}

std::string zstd(const std::string& bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), 0);
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  return packed;
}

std::string repeated(const std::string& piece, int times) {
  std::string all;
  while (times-- > 0) all += piece;
  return all;
}

void run_sql(const fs::path& file, const char* sql) {
  sqlite3* database = nullptr;
  sqlite3_open(file.c_str(), &database);
  EXPECT_EQ(sqlite3_exec(database, sql, nullptr, nullptr, nullptr), SQLITE_OK);
  sqlite3_close(database);
}

std::map<fs::path, std::string> contents(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::directory_iterator(folder)) files[entry.path()] = read_file(entry.path());
  return files;
}

TEST(Bag, GivesTheWrittenMessagesInTimeOrderFromEveryContainer) {
  for (const auto& [name, format] :
       std::map<std::string, std::string>{{"ros1.bag", "ROS 1"},
                                          {"ros1_bz2.bag", "ROS 1, bz2 chunks"},
                                          {"ros1_lz4.bag", "ROS 1, lz4 chunks"},
                                          {"ros1_by_topic.bag", "ROS 1, lz4 chunks"},
                                          {"ros1.mcap", "ROS 1, MCAP, zstd chunks"},
                                          {"plain.mcap", "ROS 2, MCAP"},
                                          {"unchunked.mcap", "ROS 2, MCAP"},
                                          {"zstd.mcap", "ROS 2, MCAP, zstd chunks"},
                                          {"lz4.mcap", "ROS 2, MCAP, lz4 chunks"},
                                          {"by_topic.mcap", "ROS 2, MCAP, lz4 chunks"},
                                          {"split", "ROS 2, MCAP, zstd chunks, 3 files"},
                                          {"mcap_none", "ROS 2, MCAP"},
                                          {"mcap_none/metadata.yaml", "ROS 2, MCAP"},
                                          {"mcap_file/", "ROS 2, MCAP, zstd files"},
                                          {"mcap_message", "ROS 2, MCAP, zstd messages"},
                                          {"sqlite3_none", "ROS 2, SQLite"},
                                          {"sqlite3_killed", "ROS 2, SQLite"},
                                          {"sqlite3_file", "ROS 2, SQLite, zstd files"},
                                          {"sqlite3_file/sqlite3_file.db3.zstd", "ROS 2, SQLite, zstd files"},
                                          {"sqlite3_message", "ROS 2, SQLite, zstd messages"},
                                          {"sqlite3_message/sqlite3_message.db3", "ROS 2, SQLite, zstd messages"}}) {
    SCOPED_TRACE(name);
    const bool ros1 = name.starts_with("ros1");
    Lines expected = written(ros1 ? 1 : 2);
    ASSERT_EQ(expected.size(), 49);
    EXPECT_TRUE(is_bag(bags / name));
    const Reading all = read_bag(bags / name);
    EXPECT_EQ(all.messages, expected);
    EXPECT_EQ(all.format, format);
    EXPECT_THAT(all.warnings, IsEmpty());

    const Reading some = read_bag(bags / name, "/camera");
    std::erase_if(expected, [](const std::string& line) { return line.starts_with("/camera"); });
    EXPECT_EQ(some.messages, expected);
    ASSERT_EQ(some.topics.size(), 5);
    EXPECT_EQ(some.topics[0].type, "sensor_msgs/Image");
    EXPECT_EQ(some.topics[0].messages, 12);
    EXPECT_EQ(some.topics[0].serialization, ros1 ? Serialization::ros1 : Serialization::cdr);
  }
}

TEST(Bag, CountsTheMessagesOfRealRecordings) {
  SKIP_WITHOUT_DATA();
  using Counts = std::map<std::string, std::uint64_t>;
  for (const auto& [name, expected] : std::map<std::string, Counts>{
           {"ros1_pioneer/lgfloor2.bag", {{"/base_scan", 1640}, {"/tf", 3263}}},
           {"ros1_stage/simpath2.bag",
            {{"/base_scan", 634}, {"/odom", 634}, {"/base_pose_ground_truth", 634}, {"/tf", 1902}}},
           {"ros2_sqlite_turtlebot4/macfirst_floor_take_2",
            {{"/scan", 357},
             {"/odom", 920},
             {"/tf", 953},
             {"/tf_static", 2},
             {"/cmd_vel", 192},
             {"/robot_description", 1}}},
           {"ros2_mcap_turtlebot3/test_run_stress_v2",
            {{"/scan", 91},
             {"/filtered_scan", 90},
             {"/odom", 451},
             {"/tf", 632},
             {"/objects", 89},
             {"/object_markers", 89}}},
           {"ros2_mcap_nav2_no_scan/nav2_turtlebot.mcap",
            {{"/odom", 2639}, {"/tf", 5422}, {"/tf_static", 1}, {"/amcl_pose", 135}}}}) {
    const Reading reading = read_bag(test::data / "localization/bags" / name);
    Counts counts;
    for (const std::string& line : reading.messages) ++counts[line.substr(0, line.find(' '))];
    EXPECT_EQ(counts, expected) << name;
    EXPECT_THAT(reading.warnings, IsEmpty()) << name;
  }
}

TEST(Bag, ReadsACutOffFileAsFarAsItIsWhole) {
  const Scratch scratch;
  for (const std::string name :
       {"ros1.bag", "ros1_bz2.bag", "ros1_lz4.bag", "plain.mcap", "zstd.mcap", "unchunked.mcap"}) {
    const std::string bytes = read_file(bags / name);
    const Lines all = written(name.starts_with("ros1") ? 1 : 2);
    std::size_t count = 1;
    for (std::size_t size = bytes.size() / 2; size < bytes.size(); size += 211) {
      SCOPED_TRACE(fmt::format("{} cut at {}", name, size));
      const Reading reading = read_bag(scratch.write(std::to_string(size) + name, bytes.substr(0, size)));
      ASSERT_GE(reading.messages.size(), count);
      count = reading.messages.size();
      ASSERT_EQ(reading.messages, first(all, count));
      if (count < all.size()) {
        ASSERT_THAT(reading.warnings, ElementsAre(AllOf(HasSubstr(name), HasSubstr("as far as it is whole"))));
      }
    }
    EXPECT_EQ(count, all.size()) << name;
  }
}

TEST(Bag, ReadsTheOpenChunkOfAKilledRos1Recorder) {
  std::string bytes = read_file(bags / "ros1.bag");
  bytes.replace(bytes.find("index_pos=") + 10, 8, 8, 0);
  const std::size_t sizes = bytes.rfind("size=") + 5;  // The last field, and then the length of the data.
  std::uint32_t chunk_bytes = 0;
  std::memcpy(&chunk_bytes, &bytes[sizes], 4);
  bytes.replace(sizes, 8, 8, 0).resize(sizes + 8 + chunk_bytes);

  const Scratch scratch;
  const Reading reading = read_bag(scratch.write("run.bag.active", bytes));
  EXPECT_EQ(reading.messages, written(1));
  EXPECT_THAT(reading.warnings, ElementsAre(HasSubstr("did not close it")));
}

TEST(Bag, LosesOnlyTheDamagedChunkEvenIfItDeclaredTheTopics) {
  const Scratch scratch;
  std::string bytes = read_file(bags / "lz4.mcap");
  bytes[bytes.find("ros2msg")] ^= 1;  // A literal, so that it still unpacks.
  const Reading reading = read_bag(scratch.write("run.mcap", bytes));
  const Lines all = written(2);
  ASSERT_GT(reading.messages.size(), 40);
  EXPECT_EQ(reading.messages, Lines(all.end() - reading.messages.size(), all.end()));
  EXPECT_THAT(reading.warnings, ElementsAre(HasSubstr("CRC is wrong")));
}

TEST(Bag, ReadsMessagesLargerThanItsBuffersAndPassesOverThem) {
  const Scratch scratch;
  std::string bytes = mcap_start;
  for (const int size : {0, 100'000, 7, 1'000'000, 32'768}) bytes += mcap_message(repeated("ab", size));
  const Reading plain = read_bag(scratch.write("plain.mcap", bytes));
  ASSERT_EQ(plain.messages.size(), 5);
  const std::string large = repeated("ab", 1'000'000);
  EXPECT_EQ(plain.messages[3],
            fmt::format("/a 0 {:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(large.data()), large.size())));
  EXPECT_EQ(read_bag(scratch.write("packed.mcap.zstd", zstd(bytes))).messages, plain.messages);
  for (const char* name : {"plain.mcap", "packed.mcap.zstd"})
    EXPECT_EQ(read_bag(scratch / name, "/a").topics[0].messages, 5);
}

TEST(Bag, WritesNothingBesideADatabaseWithOrWithoutItsLog) {
  const Scratch scratch;
  const fs::path folder = scratch / "odd ?#%41 name";
  fs::rename(copy_bag("sqlite3_killed", scratch.path()), folder);
  auto before = contents(folder);
  EXPECT_EQ(read_bag(folder).messages, written(2));
  EXPECT_TRUE(contents(folder) == before);

  fs::remove(folder / "drive_0.db3-wal");
  before = contents(folder);
  EXPECT_EQ(read_bag(folder).messages, first(written(2), 24));
  EXPECT_TRUE(contents(folder) == before);

  const fs::path packed = scratch.write("drive.db3.zstd", zstd(before.begin()->second));
  EXPECT_EQ(read_bag(packed).messages, first(written(2), 24));
}

TEST(Bag, ReadsACutOffDatabaseAsFarAsItIsWhole) {
  const Scratch scratch;
  const fs::path file = copy_bag("sqlite3_none", scratch.path()) / "sqlite3_none.db3";
  fs::resize_file(file, fs::file_size(file) - 4096);
  const Reading reading = read_bag(file);
  EXPECT_GT(reading.messages.size(), 24);
  EXPECT_EQ(reading.messages, first(written(2), reading.messages.size()));
  EXPECT_THAT(reading.warnings, ElementsAre(HasSubstr("as far as it is whole")));
}

TEST(Bag, FollowsTheMetadatasOrderAndNamesWhatIsMissing) {
  const Scratch scratch;
  const fs::path folder = copy_bag("split", scratch.path());
  fs::rename(folder / "drive_9.mcap", folder / "z.mcap");
  scratch.write("split/metadata.yaml",
                "\xEF\xBB\xBFrosbag2_bagfile_information:\r\n  version: 3\r\n"
                "  relative_file_paths: [old/z.mcap, old/drive_10.mcap.zstd, old/drive_11.mcap, old/gone.mcap]\r\n");
  const Reading reading = read_bag(folder);
  EXPECT_EQ(reading.messages, written(2));
  EXPECT_THAT(reading.warnings, ElementsAre(HasSubstr("gone.mcap: cannot be read")));
}

TEST(Bag, FindsThePartsWithoutUsableMetadata) {
  const Scratch scratch;
  const fs::path folder = copy_bag("split", scratch.path());
  for (const char* metadata :
       {"", "a: [", "text", "rosbag2_bagfile_information: {relative_file_paths: [renamed.mcap]}"}) {
    const Reading reading = read_bag(scratch.write("split/metadata.yaml", metadata));
    EXPECT_EQ(reading.messages, written(2));
    EXPECT_THAT(reading.warnings, ElementsAre(HasSubstr("metadata.yaml: is damaged or out of date")));
  }
  fs::remove(folder / "metadata.yaml");
  scratch.write("split/drive_13.mcap", "");
  const Reading reading = read_bag(folder);
  EXPECT_EQ(reading.messages, written(2));
  EXPECT_THAT(reading.warnings,
              ElementsAre(HasSubstr("part before it is missing"), HasSubstr("drive_13.mcap: is empty")));
}

TEST(Bag, JoinsRos1PartsButNotSeparateRecordings) {
  const Scratch scratch;
  fs::copy(bags / "ros1.bag", scratch / "run_2024-05-01-10-00-00_0.bag");
  fs::copy(bags / "ros1.bag", scratch / "run_2024-05-01-10-05-00_1.bag.active");
  EXPECT_EQ(read_bag(scratch.path()).messages.size(), 2 * 49);
  fs::copy(bags / "ros1.bag", scratch / "other_2.bag");
  EXPECT_THAT([&] { read_bag(scratch.path()); }, is_refused_with("several recordings", "other_2.bag"));
}

TEST(Bag, IsToldByNameOrByContent) {
  const Scratch scratch;
  EXPECT_FALSE(is_bag(scratch.path()));
  EXPECT_FALSE(is_bag(scratch / "missing.clf"));
  EXPECT_FALSE(is_bag(scratch.write("log.clf.zstd", zstd("FLASER"))));
  EXPECT_TRUE(is_bag(scratch / "MISSING.BAG"));
  EXPECT_TRUE(is_bag(scratch.write("download", read_file(bags / "ros1.bag"))));
}

TEST(Bag, RefusesWhatItCannotReadAndSaysWhy) {
  const Scratch scratch;
  const auto reading = [&](const std::string& bytes) {
    return [&scratch, bytes] { read_bag(scratch.write("run.bag", bytes)); };
  };
  EXPECT_THAT([&] { read_bag(scratch.path()); }, is_refused_with("has no .mcap, .db3 or .bag file"));
  EXPECT_THAT([&] { read_bag(scratch / "none.bag"); }, is_refused_with("none.bag", "cannot be read"));
  EXPECT_THAT(reading(""), is_refused_with("is empty"));
  EXPECT_THAT(reading("version https://git-lfs"), is_refused_with("run.bag", "begins with 'version https"));
  EXPECT_THAT(reading("#ROSBAG V1.2\n"), is_refused_with("'1.2'", "rosbag fix"));
  EXPECT_THAT(
      reading("#ROSBAG V2.0\n" + counted(counted("op=\3") + counted("encryptor=rosbag/AesCbcEncryptor")) + counted("")),
      is_refused_with("encrypted", "rosbag decrypt"));
  EXPECT_THAT(reading(mcap_start), is_refused_with("did not close it", "no message could be read"));

  run_sql(scratch / "view.db3",
          "CREATE TABLE topics(id, name, type, serialization_format); CREATE VIEW messages AS WITH RECURSIVE "
          "r(topic_id, timestamp, data) AS (SELECT 1, 1, 1 UNION ALL SELECT * FROM r) SELECT * FROM r");
  EXPECT_THAT([&] { read_bag(scratch / "view.db3"); }, is_refused_with("view"));
}

TEST(Bag, TrustsNoLength) {
  const Scratch scratch;
  const auto chunk = [](std::uint64_t unpacked_bytes, const std::string& packed) {
    return record(6, std::string(16, 0) + raw(unpacked_bytes) + raw(0) + counted("zstd") +
                         raw<std::uint64_t>(packed.size()) + packed);
  };
  const std::string message = mcap_message("x");
  for (const auto& [tail, cause] :
       std::map<std::string, std::string>{{'\5' + raw(1ULL << 40) + message.substr(9), "over the limit of 64 MiB"},
                                          {'\5' + raw(1ULL << 25) + message.substr(9), "cut off"},
                                          {'\7' + raw(~0ULL), "longer than what holds it"},
                                          {chunk(1ULL << 40, zstd(message)), "over the limit of 256 MiB"},
                                          {chunk(1ULL << 27, zstd(message)), "stated size"},
                                          {chunk(10, zstd(std::string(1 << 20, 0))), "stated size"},
                                          {mcap_message(zstd("cut off").substr(0, 10)), "a message of /a is left out"},
                                          {std::string(4096, 0), "blank"}}) {
    const Reading reading = read_bag(scratch.write("run.mcap", (mcap_start + message).append(tail)));
    EXPECT_EQ(reading.messages.size(), 1) << cause;
    EXPECT_THAT(reading.warnings, testing::Contains(HasSubstr(cause)));
  }
}

TEST(Bag, RefusesADecompressionBomb) {
  const Scratch scratch;
  const std::string zeros = repeated(zstd(std::string(1 << 22, 0)), 4096);  // 16 GiB
  const fs::path file = scratch.write("bomb.mcap.zstd", zstd(mcap_start + '\7' + raw(1ULL << 34)) + zeros);
  EXPECT_THAT([&] { read_bag(file); }, is_refused_with("bomb.mcap.zstd", "over 2000 times its size"));
}

TEST(Bag, MakesNamesSafeToShow) {
  const Scratch scratch;
  std::string bytes = mcap_start + mcap_message("");
  bytes.replace(bytes.find("/a"), 2, "\x1b\xff");
  EXPECT_EQ(read_bag(scratch.write("run.mcap", bytes)).topics[0].name, "??");
}

}  // namespace
}  // namespace myriad

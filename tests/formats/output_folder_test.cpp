#include "formats/output_folder.hpp"

#include <map>

#include "support/files.hpp"

namespace myriad::test {
namespace {

using Files = std::map<std::string, std::string>;

class OutputFolderTest : public testing::Test {
 protected:
  OutputFolderTest() {
    for (const auto& [name, text] : earlier) scratch.write(name, text);
  }

  Files contents() const {
    Files files;
    for (const auto& file : std::filesystem::directory_iterator(scratch.path())) {
      files[file.path().filename()] = read_file(file);
    }
    return files;
  }

  const Files earlier{{"a.txt", "old"}, {"notes.txt", "old"}, {"run.mp4", "old"}};
  Scratch scratch;
};

TEST_F(OutputFolderTest, CommitReplacesResultsAndDropsStaleOnes) {
  {
    OutputFolder out(scratch.path());
    out.open("a.txt") << "streamed";
    std::ofstream(out.stage("b.png")) << "staged";
    for (const char* name : {"a.txt", "run.mp4", "never.csv"}) out.drop_stale(name);
    out.commit();
  }
  EXPECT_EQ(contents(), (Files{{"a.txt", "streamed"}, {"b.png", "staged"}, {"notes.txt", "old"}}));
}

TEST_F(OutputFolderTest, WithoutCommitEarlierResultsStayWhole) {
  {
    OutputFolder out(scratch.path());
    out.open("a.txt") << "new" << std::flush;
    out.drop_stale("run.mp4");
  }
  EXPECT_EQ(contents(), earlier);
}

TEST_F(OutputFolderTest, AFullDiskStopsTheCommitBeforeAnythingMoves) {
  {
    OutputFolder out(scratch.path());
    std::filesystem::create_symlink("/dev/full", out.stage("z.txt"));
    out.open("a.txt") << "new";
    out.open("z.txt") << "new";
    out.drop_stale("run.mp4");
    EXPECT_THAT([&] { out.commit(); }, is_refused_with("z.txt", "the disk has room"));
  }
  EXPECT_EQ(contents(), earlier);
}

TEST_F(OutputFolderTest, AFolderInTheWayStopsTheCommitBeforeAnythingMoves) {
  std::filesystem::create_directory(scratch / "z.txt");
  OutputFolder out(scratch.path());
  out.open("a.txt") << "new";
  out.open("z.txt") << "new";
  EXPECT_THAT([&] { out.commit(); }, is_refused_with("z.txt", "is a folder"));
  EXPECT_EQ(read_file(scratch / "a.txt"), "old");
}

TEST_F(OutputFolderTest, ADroppedFolderGoesOnlyAtTheCommit) {
  std::filesystem::create_directory(scratch / "masks");
  scratch.write("masks/old.png", "old");
  OutputFolder out(scratch.path());
  std::filesystem::create_directory(out.stage("masks"));
  out.open("masks/new.png") << "new";
  out.drop_folder("masks");
  EXPECT_EQ(read_file(scratch / "masks/old.png"), "old");
  out.commit();
  EXPECT_FALSE(exists(scratch / "masks/old.png"));
  EXPECT_EQ(read_file(scratch / "masks/new.png"), "new");
}

TEST_F(OutputFolderTest, CreatesMissingFolders) {
  OutputFolder out(scratch / "runs/first");
  out.open("a.txt") << "new";
  out.commit();
  EXPECT_EQ(read_file(scratch / "runs/first/a.txt"), "new");
}

TEST_F(OutputFolderTest, RefusesAPlaceThatCannotHoldFiles) {
  for (const std::filesystem::path& dir : {scratch / "a.txt", scratch / "a.txt/below", {"/proc"}}) {
    EXPECT_THAT([&] { OutputFolder{dir}; }, is_refused_with(dir.string(), "give a writable folder"));
  }
}

}  // namespace
}  // namespace myriad::test

#include "report/progress_bar.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "report/fixtures.hpp"

namespace myriad {
namespace {

using testing::HasSubstr;

/// What a terminal receives from a bar that is updated once and then ends.
std::string on_terminal(bool quiet, double fraction) {
  const int screen = posix_openpt(O_RDWR | O_NOCTTY);
  EXPECT_EQ(grantpt(screen) + unlockpt(screen), 0);
  std::FILE* terminal = fdopen(open(ptsname(screen), O_WRONLY | O_NOCTTY), "w");
  ProgressBar(quiet, terminal).update(fraction, "tracking");
  std::fclose(terminal);

  std::string received;
  for (char letter = 0; read(screen, &letter, 1) == 1;) received += letter;
  close(screen);
  return received;
}

class ProgressBarOnTerminal : public testing::Test {
  void SetUp() override {
    if (close(posix_openpt(O_RDWR | O_NOCTTY)) != 0) GTEST_SKIP() << "needs pseudo-terminals, which a chroot may lack";
  }
};

TEST_F(ProgressBarOnTerminal, ShowsTheShareAndTheStatusThenErasesItself) {
  const std::string shown = on_terminal(false, 0.25);
  EXPECT_THAT(shown, testing::AllOf(HasSubstr(" 25%"), HasSubstr("tracking"), testing::EndsWith("\r\033[K")));
  EXPECT_EQ(3 * test::count(shown, "━"), test::count(shown, "─"));
}

TEST_F(ProgressBarOnTerminal, ClaimsNoShareWhenItIsUnknown) {
  EXPECT_THAT(on_terminal(false, NAN), testing::AllOf(HasSubstr("tracking"), testing::Not(HasSubstr("%"))));
}

TEST_F(ProgressBarOnTerminal, WritesNothingWhenQuiet) { EXPECT_EQ(on_terminal(true, 0.25), ""); }

TEST(ProgressBar, WritesNothingToAFile) {
  std::FILE* file = std::tmpfile();
  ProgressBar(false, file).update(0.25, "tracking");
  EXPECT_EQ(std::ftell(file), 0);
  std::fclose(file);
}

}  // namespace
}  // namespace myriad

#include "report/page.hpp"

#include "report/fixtures.hpp"
#include "report/plot.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Page, ShowsEveryStringAsText) {
  const std::string name = "<i>R&D's \"lab\" {}";
  const Plot plot{name, {name}, {name}, {{name, {{0, 0}}}}, Plot::Guide{1, name}, {{.name = name, .spans = {{0, 1}}}}};
  Page page(name, name);
  page.add_headline(name, name);
  page.add_warning(name);
  page.add_section(name, name);
  page.add_table({{name}, {{name}}});
  page.add_figures({{plot.svg(), name, {{name, {}}}}});
  page.add_details(name, name);

  EXPECT_THAT(page.html(), Not(HasSubstr("<i>")));
  // Nineteen places, and the titles of the page and of the plot stand twice.
  EXPECT_EQ(test::count(page.html(), "&lt;i&gt;R&amp;D&#39;s &quot;lab&quot; {}"), 21);
}

TEST(Page, PutsHeadlinesAndWarningsFirstWheneverTheyAreAdded) {
  Page page("title", "");
  page.add_section("Section");
  page.add_warning("Warning");
  page.add_headline("Headline", "1");
  EXPECT_THAT(page.html(), testing::ContainsRegex("Headline.*Warning.*Section"));
}

TEST(Text, CompactNumbersRoundBeforeTheyTakeAPrefix) {
  EXPECT_EQ(compact(0), "0");
  EXPECT_EQ(compact(0.1 + 0.2), "0.3");
  EXPECT_EQ(compact(999), "999");
  EXPECT_EQ(compact(1000), "1k");
  EXPECT_EQ(compact(-1500), "-1.5k");
  EXPECT_EQ(compact(999'999), "1M");
  EXPECT_EQ(compact(1 << 24), "16.8M");
  EXPECT_EQ(compact(1e20), "1e+20");
}

TEST(Text, ClockTimesShowHoursOnlyWhenThereAreAny) {
  EXPECT_EQ(clock_time(-0.9), "0:00");
  EXPECT_EQ(clock_time(59.6), "1:00");
  EXPECT_EQ(clock_time(3723), "1:02:03");
}

TEST(Text, Base64PadsEveryLength) {
  const std::vector<std::uint8_t> bytes{0xff, 0xef, 0x00, 0x41};
  EXPECT_EQ(base64(std::span(bytes).first(2)), "/+8=");
  EXPECT_EQ(base64(std::span(bytes).first(3)), "/+8A");
  EXPECT_EQ(base64(bytes), "/+8AQQ==");
}

}  // namespace
}  // namespace myriad

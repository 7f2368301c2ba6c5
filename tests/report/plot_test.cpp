#include "report/plot.hpp"

#include <algorithm>
#include <cfloat>

#include "report/fixtures.hpp"
#include "report/scale.hpp"

namespace myriad {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string first_series(const Plot& plot) { return test::path_steps(plot.svg(), "#2563eb"); }

TEST(Scale, TicksAreRound) {
  EXPECT_THAT(Scale(std::vector{3.0, 424.0}, false).ticks(), ElementsAre(0, 100, 200, 300, 400));
  EXPECT_THAT(Scale(std::vector{1024.0, 16e6}, true).ticks(), ElementsAre(1e3, 1e4, 1e5, 1e6, 1e7));
  EXPECT_THAT(Scale(std::vector{2.0, 60.0}, true).ticks(), ElementsAre(2, 5, 10, 20, 50));
}

TEST(Scale, AnyRangeGetsAHandfulOfTicksAndHoldsItsValues) {
  for (const bool log : {false, true}) {
    for (const double low : {1e-150, 3e-7, 0.9, 1.0, 47.0, 976052890.2, 1e150}) {
      for (const double ratio : {1.0, 1 + 1e-15, 1 + 1e-7, 1.3, 2.0, 9.0, 11.0, 250.0, 1e4, 1e40}) {
        const Scale scale(std::vector{low, low * ratio}, log);
        SCOPED_TRACE(testing::Message() << low << " times " << ratio << (log ? ", log" : ""));
        EXPECT_THAT(scale.ticks().size(), testing::AllOf(testing::Ge(2), testing::Le(9)));
        EXPECT_GE(scale.fraction(low), 0);
        EXPECT_LE(scale.fraction(low * ratio), 1);
      }
    }
  }
}

TEST(Plot, DrawsWhatItCanOfAwkwardSeries) {
  const std::vector<std::pair<std::vector<Point>, std::size_t>> series_and_drawn{
      {{}, 0}, {{gap, gap}, 0}, {{{1, 1}}, 1}, {{{1, 5}, {2, 5}}, 2}, {{{1, DBL_MAX}, {2, -INFINITY}, {3, 1}}, 1}};
  for (const bool log : {false, true}) {
    for (const auto& [points, drawn] : series_and_drawn) {
      const Plot plot{.x = {"x", log}, .y = {"y", log}, .series = {{"", points}}, .shadings = {{.spans = {{NAN, 1}}}}};
      EXPECT_EQ(test::corners(first_series(plot)).size(), drawn);
      EXPECT_THAT(plot.svg(), testing::Not(testing::ContainsRegex("nan|inf")));
    }
  }
}

TEST(Plot, LeavesAGapWhereALogAxisCannotShowAValue) {
  const Plot plot{.y = {"", true}, .series = {{"", {{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}}}}};
  EXPECT_EQ(test::count(first_series(plot), "M"), 2);
  EXPECT_EQ(test::count(first_series(plot), "L"), 2);
}

TEST(Plot, ThinsALongSeriesButKeepsItsSpikesAndGaps) {
  Plot plot{.series = {{}}};
  std::vector<Point>& points = plot.series[0].points;
  for (int i = 0; i < 200'000; ++i) points.push_back({i * 1.0, std::sin(i)});
  points[54'321].y = 50;
  points[76'543].y = -50;
  points[98'765].y = NAN;
  const Plot extremes{.series = {{"", {{0, 50}, {1, -50}}}}};

  const std::vector<Point> drawn = test::corners(first_series(plot)), ends = test::corners(first_series(extremes));
  const auto [top, bottom] =
      std::minmax_element(drawn.begin(), drawn.end(), [](Point a, Point b) { return a.y < b.y; });
  EXPECT_EQ(top->y, ends[0].y);
  EXPECT_EQ(bottom->y, ends[1].y);
  EXPECT_EQ(test::count(first_series(plot), "M"), 2);
  EXPECT_LT(plot.svg().size(), 20'000);
}

TEST(Plot, ReachesUpToItsGuide) {
  const Plot plot{.series = {{"", {{0, 1}, {1, 2}}}}, .guide = Plot::Guide{3300, "limit"}};
  EXPECT_THAT(plot.svg(), testing::AllOf(HasSubstr(">3k<"), HasSubstr(">limit<")));
}

}  // namespace
}  // namespace myriad

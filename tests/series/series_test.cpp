#include <fmt/format.h>

#include <cmath>

#include "myriad/models/warehouse.hpp"
#include "series/filter.hpp"
#include "series/report.hpp"
#include "simulation/dice.hpp"
#include "support/files.hpp"

namespace myriad::series {
namespace {

using test::is_refused_with;
using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;
using Changes = std::vector<std::string>;
// Within a test, `Run` names a member of GoogleTest's own.
using Result = Run;

const std::string nile_data = "data=" + (test::data / "series/nile.csv").string();
const std::string rates_data = "data=" + (test::data / "series/gbp_usd.csv").string();
const Changes gaussian_methods{"method=kalman", "method=extended", "method=information"};

/// Runs a shipped config, changed as `--set` would.
Result run_config(const std::string& name, const Changes& changes) {
  Options options;
  Settings settings;
  declare(settings, options);
  settings.load(std::filesystem::path(MYRIAD_SOURCE_DIR) / "configs" / (name + ".json"));
  for (const std::string& change : changes)
    settings.set(change.substr(0, change.find('=')), change.substr(change.find('=') + 1));
  return run(options);
}

Result run_on(const std::string& csv, const std::string& name, Changes changes = {}) {
  const test::Scratch scratch;
  changes.push_back("data=" + scratch.write("data.csv", csv).string());
  return run_config(name, changes);
}

double evidence(const Result& run) { return run.log_evidence[run.steps.size() - 1]; }

double learnt(const Result& run, const std::string& key, int row = 0, int column = 0) {
  return std::map(run.learnt.begin(), run.learnt.end()).at(key).at(row).at(column);
}

void expect_pair(const Eigen::MatrixXd& values, Eigen::Index row, double x, double y, double tolerance) {
  EXPECT_NEAR(values(row, 0), x, tolerance);
  EXPECT_NEAR(values(row, 1), y, tolerance);
}

// The beacon's answers are in closed form.
TEST(Beacon, GaussianFiltersAndTheGridGiveTheExactStep) {
  for (const std::string method : {"kalman", "extended", "information", "grid"}) {
    SCOPED_TRACE(method);
    const Result near = run_config("beacon", {"method=" + method, "smooth=true"});
    EXPECT_NEAR(near.filtered.mean(1, 0), 4.204341, 1e-6);
    EXPECT_NEAR(near.filtered.sd(1, 0), 0.019687, 1e-6);
    EXPECT_NEAR(evidence(near), 0.496636, 1e-6);
    EXPECT_NEAR(near.smoothed.mean(0, 0), 3.231473, 1e-6);
    EXPECT_NEAR(near.smoothed.sd(0, 0), 0.047414, 1e-6);
    EXPECT_THAT(near.warnings, IsEmpty());

    const Result expected = run_config("beacon", {"method=" + method, "linear.reading_offset=5.14"});
    EXPECT_NEAR(expected.filtered.mean(1, 0), 4.34, 1e-6);
    EXPECT_NEAR(evidence(expected), 1.256325, 1e-6);
  }
}

TEST(Beacon, ParticlesAgreeWithinFiveStandardErrors) {
  const Result run = run_config("beacon", {"smooth=true"});
  const double ess = 0.117 * 100'000;
  EXPECT_NEAR(run.filtered.mean(1, 0), 4.204341, 5 * 0.019687 / std::sqrt(ess));
  EXPECT_NEAR(evidence(run), 0.496636, 5 / std::sqrt(ess));
  EXPECT_NEAR(run.smoothed.mean(0, 0), 3.231473, 5 * 0.047414 * std::sqrt(1 / ess + 1.0 / 16384));
}

TEST(Warehouse, TheMapHasTheBooksCountsOfCells) {
  const warehouse::Robot robot{{{0, 0}, 1, 1, 1, 1}, 1, false};
  const auto count = [&](float proximity, float beacon) {
    int cells = 0;
    for (int x = -3; x < 103; ++x) {
      for (int y = -3; y < 53; ++y) {
        const bool is_on_floor = warehouse::cells_to_wall<float>({1.0F * x, 1.0F * y}) >= 0;
        if (std::isnan(proximity) && !is_on_floor) continue;
        cells += robot.log_likelihood<float>({x + 0.4F, y - 0.4F}, {proximity, beacon, NAN, {NAN, NAN}}) == 0;
      }
    }
    return cells;
  };
  EXPECT_EQ(count(1, NAN), 1272);
  EXPECT_EQ(count(0, NAN), 2648);
  EXPECT_EQ(count(NAN, warehouse::no_beacon), 3432);
  EXPECT_NEAR(robot.log_likelihood<float>({20.5, 7.5}, {NAN, 0, 4.031129F + 1, {NAN, NAN}}), -0.5, 1e-5);
  EXPECT_EQ(robot.log_likelihood<float>({7, 7}, {NAN, 0, 8, {NAN, NAN}}), -infinity);
}

TEST(Warehouse, WheelSpeedsMoveTheRobotAtTheBooksVelocity) {
  const Result run = run_on("wheel 1,wheel 2,wheel 3,gps_x,gps_y\nNA,,,,\n0.5,-1.549038,1.049038,,\n", "warehouse_gps",
                            {"warehouse.controls=wheels", "warehouse.step_seconds=10"});
  expect_pair(run.filtered.mean, 1, 13, 7, 1e-5);
}

TEST(Warehouse, MarkovLocalizationGivesTheKnownBelief) {
  const Result run = run_config("warehouse", {"method=grid"});
  expect_pair(run.filtered.mean, 13, 49.778304, 29.532087, 1e-5);
  expect_pair(run.filtered.sd, 13, 6.711127, 5.120470, 1e-5);
  EXPECT_NEAR(evidence(run), -5.844888, 1e-5);
  const Eigen::MatrixXd& cells = run.snapshots.back().cells;
  EXPECT_NEAR(cells.middleRows(46, 8).sum(), 0.848493, 1e-5);
  EXPECT_EQ(cells(50, 29), cells.maxCoeff());
}

// The tolerances are five spreads at 100,000 particles, scaled to a million.
TEST(Warehouse, AMillionParticlesFollowTheWholeRecordingFromEitherPrior) {
  const Result local = run_config("warehouse", {"particles=1M"});
  expect_pair(local.filtered.mean, 13, 49.767, 29.525, 0.19);
  EXPECT_NEAR(evidence(local), -5.912, 0.02);

  const Result global =
      run_config("warehouse", {"particles=1M", "warehouse.prior=global", "warehouse.sensors=proximity,rfid"});
  expect_pair(global.filtered.mean, 13, 49.500, 30.483, 0.07);
  EXPECT_NEAR(evidence(global), -16.54, 0.05);
}

TEST(Warehouse, TheGridFindsTheRobotInTheWholeRecordingFromAnywhere) {
  const Result run =
      run_config("warehouse", {"method=grid", "warehouse.prior=global", "warehouse.sensors=proximity,rfid"});
  expect_pair(run.filtered.mean, 13, 49.500, 30.483, 0.002);
  expect_pair(run.filtered.sd, 13, 1.058, 4.520, 0.002);
  EXPECT_NEAR(evidence(run), -16.54, 0.01);
  EXPECT_EQ(run.missing_readings, 0);
}

TEST(Warehouse, TheGpsSmootherGivesTheKnownPath) {
  for (const std::string& method : gaussian_methods) {
    SCOPED_TRACE(method);
    const Result run = run_config("warehouse_gps", {method});
    expect_pair(run.smoothed.mean, 0, 9.787503, 6.212497, 1e-6);
    expect_pair(run.smoothed.mean, 6, 39.724771, 6.275229, 1e-6);
    expect_pair(run.smoothed.mean, 13, 50.287348, 30.712652, 1e-6);
    expect_pair(run.smoothed.sd, 0, 0.255191, 0.255191, 1e-6);
    expect_pair(run.smoothed.sd, 6, 0.293606, 0.293606, 1e-6);
    expect_pair(run.smoothed.sd, 13, 0.296751, 0.296751, 1e-6);
    EXPECT_NEAR(evidence(run), -173.500114, 1e-6);
  }
}

TEST(Warehouse, TheGridAndParticlesTakeTheWholeRecordingOfTheGpsToo) {
  EXPECT_NEAR(evidence(run_config("warehouse_gps", {"method=grid", "smooth=false"})), -173.500114, 0.01);
  EXPECT_NEAR(evidence(run_config("warehouse_gps", {"method=particle", "particles=1M", "smooth=false"})), -173.500114,
              0.05);
}

TEST(Linear, TheSmootherSolvesTheBooksLeastSquares) {
  const Result run = run_on("move,range\n,3\n5,7\n", "beacon",
                            {"method=information", "linear.diffuse=true", "smooth=true", "linear.sensor=1",
                             "linear.reading_offset=0", "linear.process_noise=1", "linear.reading_noise=1"});
  expect_pair(run.smoothed.mean.transpose(), 0, 8.0 / 3, 22.0 / 3, 1e-12);
}

/// `size` fields, read by one more sensor than that, with correlated noise and gaps.
Result run_chain(int size, const std::string& method) {
  const auto matrix = [](int rows, int columns, double diagonal, double below, double above) {
    NumberRows values(rows, std::vector<double>(columns));
    for (int i = 0; i < rows; ++i)
      for (int j = 0; j < columns; ++j) values[i][j] = i == j ? diagonal : i > j ? below : above;
    std::string text;
    for (const auto& row : values) text += fmt::format("[{}],", fmt::join(row, ","));
    return text;
  };
  std::string titles = "z0", csv;
  for (int k = 1; k <= size; ++k) titles += fmt::format(",z{}", k);
  for (int row = 0; row < 4; ++row) {
    csv += fmt::format("{},{}", row, 0.2 * row);
    for (int k = 0; k <= size; ++k) csv += row == 2 && k % 2 == 0 ? "," : fmt::format(",{}", std::sin(row + 2 * k));
    csv += "\n";
  }
  return run_on("t,move," + titles + "\n" + csv, "beacon",
                {"method=" + method, "particles=20k", "columns.readings=" + titles,
                 "linear.fields=", "linear.reading_offset=" + matrix(1, size + 1, 0.3, 0, -0.1),
                 "linear.state_offset=" + matrix(1, size, 0.1, 0, 0), "linear.start_mean=" + matrix(1, size, 1, 0, 0),
                 "linear.start_covariance=" + matrix(size, size, 0.5, 0.2, 0.2),
                 "linear.transition=" + matrix(size, size, 0.8, 0, 0.1), "linear.control=" + matrix(size, 1, 1, -1, 0),
                 "linear.process_noise=" + matrix(size, size, 0.3, 0.1, 0.1),
                 "linear.sensor=" + matrix(size + 1, size, 1, 0.3, 0),
                 "linear.reading_noise=" + matrix(size + 1, size + 1, 4, 2, 2)});
}

TEST(Linear, ParticlesMatchTheKalmanFilterAtEachPaddedSize) {
  // At least a tenth of the particles count.
  const double tolerance = 5 / std::sqrt(2000.0);
  for (const int size : {2, 3, 5}) {
    const Result exact = run_chain(size, "kalman"), drawn = run_chain(size, "particle");
    EXPECT_NEAR(evidence(drawn), evidence(exact), tolerance);
    EXPECT_LT(((drawn.filtered.mean - exact.filtered.mean).array() / exact.filtered.sd.array()).abs().maxCoeff(),
              tolerance);
    EXPECT_LT((drawn.last_covariance - exact.last_covariance).cwiseAbs().maxCoeff(), tolerance);
  }
  EXPECT_NEAR(evidence(run_chain(2, "grid")), evidence(run_chain(2, "kalman")), 1e-4);
  EXPECT_THAT([] { run_chain(9, "particle"); }, is_refused_with("method is particle", "over 8 fields"));
}

// The truth and the standard errors are those of the book's section 4.6.
TEST(Linear, LearnsTheMotionAndTheSensorFromTrueStates) {
  Dice dice(1);
  std::string csv = "x,move,range\n";
  double x = 50;
  for (int row = 0; row < 500; ++row) {
    const double move = row == 0 ? 0 : dice.normal(5);
    x += move + dice.normal(2);
    csv += fmt::format("{},{},{}\n", x, move, 100 * x + dice.normal(30));
  }
  const Result run =
      run_on(csv, "beacon", {"method=kalman", "learn=true", "columns.states=x", "linear.reading_offset=0"});
  EXPECT_NEAR(learnt(run, "transition"), 1, 0.01);
  EXPECT_NEAR(learnt(run, "control"), 1, 5 * 2 / (5 * std::sqrt(500)));
  EXPECT_NEAR(std::sqrt(learnt(run, "process_noise")), 2, 5 * 2 / std::sqrt(1000));
  EXPECT_NEAR(learnt(run, "sensor"), 100, 5 * 0.037);
  EXPECT_NEAR(std::sqrt(learnt(run, "reading_noise")), 30, 5 * 30 / std::sqrt(1000));
  EXPECT_NEAR(run.filtered.mean(499, 0), x, 5 * 0.3);
}

TEST(Nile, GaussianFiltersAndTheGridGiveTheKnownLevels) {
  SKIP_WITHOUT_DATA();
  for (const std::string method : {"kalman", "extended", "information", "grid"}) {
    SCOPED_TRACE(method);
    const Result run = run_config("nile", {nile_data, "method=" + method, "smooth=true"});
    EXPECT_NEAR(evidence(run), -639.300724, 1e-6);
    EXPECT_NEAR(run.filtered.mean(0, 0), 1104.2581, 1e-4);
    EXPECT_NEAR(square(run.filtered.sd(0, 0)), 13118.2721, 1e-4);
    EXPECT_NEAR(run.smoothed.mean(0, 0), 1107.3402, 1e-4);
    EXPECT_NEAR(square(run.smoothed.sd(0, 0)), 3875.8765, 1e-4);
    EXPECT_NEAR(run.filtered.mean(99, 0), 798.3703, 1e-4);
    EXPECT_NEAR(run.last_covariance(0, 0), 4032.1579, 1e-4);
  }
  const Result diffuse = run_config("nile", {nile_data, "method=information", "linear.diffuse=true", "smooth=true"});
  EXPECT_NEAR(evidence(diffuse), -632.545625, 1e-6);
  EXPECT_NEAR(diffuse.smoothed.mean(0, 0), 1111.6683, 1e-4);
  EXPECT_NEAR(square(diffuse.filtered.sd(0, 0)), 15099, 1e-4);
}

TEST(Nile, EmClimbsTheWholeRecordingToTheMostLikelyVariances) {
  SKIP_WITHOUT_DATA();
  const auto after = [](const std::string& rounds) {
    return run_config("nile", {nile_data, "learn=true", "learning.rounds=" + rounds, "linear.process_noise=10000",
                               "linear.reading_noise=10000"});
  };
  const Result one = after("1"), ten = after("10"), all = after("1000");
  EXPECT_NEAR(learnt(one, "reading_noise"), 9749.3837, 1e-4);
  EXPECT_NEAR(learnt(one, "process_noise"), 8765.0858, 1e-4);
  EXPECT_NEAR(learnt(ten, "reading_noise"), 11719.8736, 1e-4);
  EXPECT_NEAR(learnt(ten, "process_noise"), 4713.5525, 1e-4);
  EXPECT_THAT(ten.warnings, ElementsAre(HasSubstr("raise learning.rounds")));
  EXPECT_NEAR(learnt(all, "reading_noise"), 15114.97, 0.005);
  EXPECT_NEAR(learnt(all, "process_noise"), 1456.82, 0.005);
  EXPECT_NEAR(evidence(all), -639.300677, 1e-6);

  const Result diffuse = run_config("nile", {nile_data, "learn=true", "method=information", "linear.diffuse=true"});
  EXPECT_NEAR(learnt(diffuse, "reading_noise"), 15098.52, 0.005);
  EXPECT_NEAR(learnt(diffuse, "process_noise"), 1469.18, 0.005);
}

TEST(Nile, AMillionParticlesFollowAndSmoothTheWholeRecording) {
  SKIP_WITHOUT_DATA();
  const Result run = run_config("nile", {nile_data, "method=particle", "particles=1M", "smooth=true", "lag=15"});
  EXPECT_NEAR(evidence(run), -639.300724, 0.05);
  // A tenth of the smoothed standard deviation, where filtering alone is over two of them off.
  const Result exact = run_config("nile", {nile_data, "smooth=true"});
  EXPECT_LT((run.smoothed.mean - exact.smoothed.mean).cwiseAbs().maxCoeff(), 5);
}

TEST(Volatility, TheGridGivesTheKnownEvidenceOfTheWholeRecording) {
  SKIP_WITHOUT_DATA();
  const Result run = run_config("volatility", {rates_data, "method=grid"});
  ASSERT_EQ(run.steps.size(), 750);
  EXPECT_NEAR(run.steps.readings().squaredNorm(), 163.466218, 1e-6);
  // The model is in single precision.
  EXPECT_NEAR(run.log_evidence[99], -77.432774, 1e-4);
  EXPECT_NEAR(evidence(run), -492.454243, 1e-4);
  EXPECT_NEAR(run.filtered.mean(749, 0), -1.834458, 1e-5);
  EXPECT_NEAR(run.filtered.sd(749, 0), 0.490087, 1e-5);
}

TEST(Volatility, AMillionParticlesGiveTheKnownEvidenceOfTheWholeRecording) {
  SKIP_WITHOUT_DATA();
  EXPECT_NEAR(evidence(run_config("volatility", {rates_data, "particles=1M"})), -492.454243, 0.05);
}

TEST(Volatility, AMissingPriceLeavesTwoReturnsOutOfTheEvidence) {
  const Result run = run_on("day,gbp_per_usd\n1,0.60\n2,0.61\n3,\n4,0.62\n", "volatility", {"method=grid"});
  EXPECT_THAT(run.steps.table.labels, ElementsAre("2", "3", "4"));
  EXPECT_NEAR(run.steps.readings()(0, 0), 100 * std::log(0.61 / 0.60), 1e-12);
  EXPECT_NEAR(evidence(run), run.log_evidence[0], 1e-9);
}

TEST(Spreadsheet, EachWayOfSavingGivesTheCleanFilesResult) {
  const Result clean = run_on("year,flow\n1871,1120.5\n1872,\n1873,963\n", "nile");
  EXPECT_EQ(clean.filtered.mean(1, 0), clean.filtered.mean(0, 0));
  for (const char* csv :
       {"\xEF\xBB\xBFYear;FLOW\r\n1871;1120,5\r\n1872;\r\n1873;963\r\n",
        "The Nile, at Aswan\n\nyear\tflow\t\n1871\t1120.5\t\n\t\t\n1872\tNA\t\n1873\t963\t\n",
        "\"flow\",\"year\"\r\" 1120.5\",\"1871\"\r\"\",1872\r963,1873", "flow\n1120,5\nNA\n963\n\n"}) {
    EXPECT_EQ(run_on(csv, "nile").log_evidence, clean.log_evidence) << csv;
  }
}

TEST(Spreadsheet, WhatIsAmbiguousIsRefusedWithItsCause) {
  const auto reading = [](const std::string& csv) { return [=] { run_on(csv, "nile"); }; };
  EXPECT_THAT(reading("year,volume\n1871,1120\n"), is_refused_with("'flow'", "'year', 'volume'", "columns.readings"));
  EXPECT_THAT(reading("flow\n1120\n\n963\n"), is_refused_with("data.csv:3", "blank", "NA"));
  EXPECT_THAT(reading("flow\n963\n1,120\n"), is_refused_with("data.csv:3", "thousands"));
  EXPECT_THAT(reading("year;flow\n1871;1.120\n"), is_refused_with("data.csv:2", "thousands"));
  EXPECT_THAT(reading("flow\n963,5\n1.120\n"), is_refused_with("data.csv:3", "thousands"));
  EXPECT_THAT(reading("year,flow\n1871,\"1,120\"\n"), is_refused_with("data.csv:2", "thousands"));
  EXPECT_THAT(reading("year,flow\n1871,1,120\n"), is_refused_with("data.csv:2", "more cells"));
  EXPECT_THAT(reading("year,flow\n1871\n"), is_refused_with("data.csv:2", "fewer cells"));
  EXPECT_THAT(reading("year,flow\n1871,1\n1872,2\nTotal,3\n"), is_refused_with("data.csv:4", "total"));
  EXPECT_THAT(reading(",flow\n1871,1\n1872,2\nTotal,3\n"), is_refused_with("data.csv:4", "total"));
  EXPECT_THAT(reading("year,flow\n1871,1\n1872,2\nMean 1871-1872,3\n"), is_refused_with("data.csv:4", "total"));
  EXPECT_THAT(reading("flow,Flow\n1,2\n"), is_refused_with("two columns"));
  EXPECT_THAT(reading("year,flow\n"), is_refused_with("no rows"));
  EXPECT_THAT(run_on("year,flow\n3,1\n2,1\n1,1\n", "nile").warnings, ElementsAre(HasSubstr("earliest first")));
}

TEST(Refusals, NameTheKeyTheModelOrTheSensor) {
  const auto running = [](const std::string& name, const Changes& changes) {
    return [=] { run_config(name, changes); };
  };
  EXPECT_THAT(running("beacon", {"linear.transition=[[1, 0], [0, 1]]"}), is_refused_with("linear.transition", "2 x 2"));
  EXPECT_THAT(running("beacon", {"linear.transition=[[1, 0], [0]]"}),
              is_refused_with("linear.transition", "one length"));
  EXPECT_THAT(running("beacon", {"linear.process_noise=-1"}), is_refused_with("linear.process_noise", "definite"));
  EXPECT_THAT(running("beacon", {"linear.reading_noise=0"}), is_refused_with("linear.reading_noise", "definite"));
  EXPECT_THAT(running("beacon", {"columns.readings=range,step"}), is_refused_with("columns.readings", "linear.sensor"));
  EXPECT_THAT(running("beacon", {"linear.diffuse=true"}), is_refused_with("linear.diffuse", "information"));
  EXPECT_THAT(running("beacon", {"learn=true", "learning.what=noise"}),
              is_refused_with("learning.what", "process_noise"));
  EXPECT_THAT(running("volatility", {"method=kalman"}), is_refused_with("kalman", "volatility"));
  EXPECT_THAT(running("warehouse", {"method=extended"}), is_refused_with("extended", "proximity"));
  EXPECT_THAT(running("warehouse_gps", {"warehouse.prior=global"}), is_refused_with("kalman", "global prior"));
  EXPECT_THAT(running("warehouse", {"learn=true"}), is_refused_with("learn", "warehouse"));
  EXPECT_THAT(running("warehouse", {"method=grid", "grid.spacing=1e-4,1e-4"}),
              is_refused_with("memory", "grid.spacing"));
  EXPECT_THAT([] { run_on("step,move,range\n0,,\n1,,0.8\n", "beacon"); }, is_refused_with("data.csv:3", "'move'"));
  EXPECT_THAT(
      [] {
        run_on("flow\n1\n2\n3\n4\n", "nile", {"method=particle", "particles=100", "linear.transition=1e18"});
      },
      is_refused_with("data.csv:", "overflowed"));
  EXPECT_THAT([] { run_on("gbp_per_usd\n1\n0\n", "volatility"); }, is_refused_with("data.csv:3", "above 0"));
  EXPECT_THAT([] { run_on("dx,dy,rfid,rfid_range\n,,8,1\n", "warehouse", {"warehouse.sensors=rfid"}); },
              is_refused_with("data.csv:2", "0 to 7"));
}

TEST(Warnings, TellOfAGridThatIsTooSmallAndOfReadingsThatNothingExplains) {
  EXPECT_THAT(run_config("beacon", {"method=grid", "grid.high=4.22"}).warnings, ElementsAre(HasSubstr("grid's edge")));
  EXPECT_THAT(run_config("beacon", {"method=grid", "linear.process_noise=0"}).warnings,
              ElementsAre(HasSubstr("singular")));
  EXPECT_THAT(run_config("beacon", {"particles=1k", "linear.reading_offset=9"}).warnings,
              ElementsAre(HasSubstr("beacon.csv:3: fewer than 20")));
  const Result run = run_on("dx,dy,rfid,rfid_range\n,,7,1\n", "warehouse", {"warehouse.sensors=rfid", "particles=1k"});
  EXPECT_THAT(run.warnings, ElementsAre(HasSubstr("nothing in the belief")));
}

TEST(Outputs, KeepAUsersTextAsText) {
  const Result run = run_on("<b>when</b>,flow\n\"=1,2\",1000\n-3,1000\n", "nile", {"smooth=true", "linear.fields=<i>"});
  std::ostringstream csv;
  write_estimates(csv, run);
  EXPECT_THAT(csv.str(), testing::StartsWith("<b>when</b>,<i>,sd_<i>,smoothed_<i>,smoothed_sd_<i>,log_evidence\n"
                                             "\"'=1,2\",1000,114.535"));
  EXPECT_THAT(csv.str(), HasSubstr("\n-3,1000,"));
  Page page("", "");
  add_report(page, run);
  EXPECT_THAT(page.html(),
              testing::AllOf(HasSubstr("&lt;i&gt;"), HasSubstr("<polygon"), testing::Not(HasSubstr("<i>"))));
}

TEST(Series, WarnsOfPricesThatAreTakenForReturnsWholeOrStepByStep) {
  Options options;
  options.model = ModelName::volatility;
  options.engine.particles = 1000;
  Filter prices(options), returns(options);
  std::string csv = "gbp_per_usd\n";
  for (int day = 0; day < 40; ++day) {
    prices.step(Eigen::VectorXd::Constant(1, 0.6), {});
    returns.step(Eigen::VectorXd::Constant(1, day == 7 ? -0.6 : 0.6), {});
    csv += "0.6\n";
  }
  const auto is_doubted = ElementsAre(HasSubstr("every return is above 0"));
  EXPECT_THAT(prices.warnings(), is_doubted);
  EXPECT_THAT(returns.warnings(), IsEmpty());
  EXPECT_THAT(run_on(csv, "volatility", {"volatility.input=returns", "volatility.scale=1", "particles=1000"}).warnings,
              is_doubted);
}

}  // namespace
}  // namespace myriad::series

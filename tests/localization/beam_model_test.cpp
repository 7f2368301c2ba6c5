#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "localization/beam_ends.hpp"
#include "localization/beam_sensor.hpp"
#include "localization/recordings.hpp"
#include "support/backends.hpp"

namespace myriad::test {
namespace {

using BeamModel = OnEachBackend;
constexpr double cell = 0.05, half_turn = std::numbers::pi;
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

const Device& cpu() { return device_for(Backend::cpu); }

OccupancyGrid drawn(int width, int height, auto is_wall) {
  OccupancyGrid map{width, height, cell, {}, {}};
  for (int j = 0; j < height; ++j) {
    for (int i = 0; i < width; ++i) map.cells.push_back(is_wall(i, j) ? Cell::occupied : Cell::free);
  }
  return map;
}

/// Its walls' centre lines are at x = 0.025 and 6.025, and at y = 0.025 and 4.025. A pillar stands near a corner.
OccupancyGrid room() {
  return drawn(121, 81, [](int i, int j) { return i % 120 == 0 || j % 80 == 0 || (i / 6 == 16 && j / 6 == 11); });
}

GapsBuffer gaps_of(const OccupancyGrid& map) { return WallDistances(map, cell).gaps(cpu()); }

BeamSensor sensor_of(const OccupancyGrid& map, std::size_t megabytes, const Device& device = cpu()) {
  return {std::make_shared<GapsBuffer>(WallDistances(map, cell).gaps(device)),
          {.beam = {.table_megabytes = megabytes}},
          device};
}

float range_from(const WallGaps& gaps, const Pose2& ray, float reach) {
  return gaps.range(place_of(ray), direction<float>(ray.yaw), reach);
}

float score(const Rays& rays, const Pose2& base) { return rays.log_likelihood<float>(place_of(base), base.yaw); }

Scan one_beam(float reading, float range_max) {
  return {.base_from_laser = {}, .range_max = range_max, .ranges = {reading}};
}

/// In cells. A ray that passes a corner on the other side is off by any amount, and is counted apart.
struct Misses {
  double sum = 0, squares = 0, near = 0, far = 0;

  void add(double miss) {
    if (!(std::abs(miss) <= 5)) {
      ++far;
      return;
    }
    sum += miss;
    squares += miss * miss;
    ++near;
  }
  double mean() const { return sum / near; }
  double rms() const { return std::sqrt(squares / near); }
  double far_share() const { return far / (near + far); }
};

TEST(WallGaps, RaysEndOnTheCentreLineOfAWallFromEitherSideAndFromOffTheMap) {
  const GapsBuffer walls = gaps_of(drawn(400, 400, [](int i, int) { return i == 200; }));
  Dice dice(1);
  for (int i = 0; i < 2000; ++i) {
    const double yaw = dice.uniform(-1.4, 1.4) + (i % 2) * half_turn, range = dice.uniform(0.3, 30);
    const Pose2 ray = Pose2{10.025, dice.uniform(1, 19), yaw} * Pose2{-range, 0, 0};
    ASSERT_NEAR(range_from(walls.gaps, ray, infinity), range, 1e-3) << yaw;
    ASSERT_FLOAT_EQ(range_from(walls.gaps, ray, 0.9 * range), 0.9 * range) << yaw;
  }
}

TEST(WallGaps, NoRaySlipsThroughCellsThatTouchAtACorner) {
  const GapsBuffer walls =
      gaps_of(drawn(81, 81, [](int i, int j) { return std::abs(i - 40) + std::abs(j - 40) == 38; }));
  const auto expect_stop = [&](const Pose2& ray) {
    const Pose2 end = ray * Pose2{range_from(walls.gaps, ray, 10), 0, 0};
    ASSERT_NEAR(std::abs(end.x / cell - 40.5) + std::abs(end.y / cell - 40.5), 38, 1.001) << ray.yaw;
  };
  Dice dice(2);
  for (int i = 0; i < 20'000; ++i) expect_stop({dice.uniform(1.2, 2.8), dice.uniform(1.2, 2.8), dice.uniform(-4, 4)});
  // These run along grid lines, or through the corners themselves.
  for (int i = 60; i < 100; ++i) {
    for (int eighth = 0; eighth < 8; ++eighth) expect_stop({i * cell / 2, 2, eighth * half_turn / 4});
  }
}

TEST(WallGaps, RangesAgreeWithAnExactCastInABuilding) {
  const Building building = generate_building(1);
  const GapsBuffer walls = gaps_of(building.grid);
  Dice dice(3);
  Misses misses;
  for (int i = 0; i < 10'000; ++i) {
    const Pose2 ray = building.tour[dice.index(building.tour.size())] * Pose2{0, 0, dice.uniform(-4, 4)};
    const float range = range_from(walls.gaps, inverse(building.grid.map_from_grid) * ray, 12);
    misses.add((range - std::min(cast_ray(building.grid, ray, 12), 12.0)) / cell);
  }
  EXPECT_NEAR(misses.mean(), 0, 0.02);
  EXPECT_LT(misses.rms(), 0.2);
  EXPECT_LT(misses.far_share(), 0.001);
}

TEST(WallGaps, AnyRayEndsWithinItsReach) {
  const GapsBuffer walls = gaps_of(room());
  const std::vector<float> values{0, 1e-30F, 0.6F, -1, 1e9F, -1e38F, infinity, not_a_number};
  for (const float x : values) {
    for (const float y : values) {
      for (std::size_t k = 0; k < values.size() * values.size(); ++k) {
        const Vec2<float> along{values[k % values.size()], values[k / values.size()]};
        const float range = walls.gaps.range(Vec2<float>{x, y}, along, 20);
        ASSERT_TRUE(range >= 0 && range <= 20) << x << ' ' << y << ' ' << along.x << ' ' << along.y;
      }
    }
  }
  EXPECT_EQ(range_from(walls.gaps, {-1, 0, 3}, infinity), infinity);
}

TEST(Rays, TheQuickPowerIsWithinOnePartInAHundredThousand) {
  for (int i = -125'000; i <= 127'000; i += 7) {
    const float x = i / 1000.0F;
    ASSERT_NEAR(quick_exp2(Lanes(x)).get(0) / std::exp2(double{x}), 1, 1e-5) << x;
  }
}

TEST(Rays, TheLikelihoodOfAScanIsTheProductOfItsRays) {
  BeamSensor sensor = sensor_of(room(), 2);
  Scan scan{.base_from_laser = {}, .angle_increment = 0.2, .range_max = 8, .ranges = {}};
  for (int beam = 0; beam < 27; ++beam) scan.ranges.push_back(1.5F + 0.08F * beam);
  const Rays all = sensor.rays(scan, 1);
  double sum = 0;
  for (std::uint32_t i = 0; i < all.rays.size; ++i) {
    Rays one = all;
    one.rays = {&all.rays[i], one.tabled = 1};
    sum += score(one, {3, 2, 0});
  }
  EXPECT_NEAR(score(all, {3, 2, 0}), sum, 1e-3);
  EXPECT_NEAR(all.log_likelihood<Lanes>({Lanes(3), Lanes(2)}, Lanes(0)).get(0), sum, 1e-3);
}

TEST(BeamSensor, TheChancesOfAllReadingsAddUpToOne) {
  constexpr float range_max = 4, step = 0.01F;
  for (const std::size_t megabytes : {0, 2}) {
    BeamSensor sensor = sensor_of(room(), megabytes);
    for (const double wall : {0.4, 2.0, 3.7, 5.5}) {
      const auto chance = [&](float reading) {
        return std::exp(score(sensor.rays(one_beam(reading, range_max), 1), {6.025 - wall, 2, 0}));
      };
      double total = chance(infinity);
      for (int i = 0; i < 400; ++i) total += step * chance((i + 0.5F) * step);
      EXPECT_NEAR(total, 1, 1e-3) << wall;
    }
  }
}

TEST(BeamSensor, AShortReadingIsLikelierThanOneThroughAWall) {
  BeamSensor sensor = sensor_of(room(), 0);
  const LocalizerSettings::Beam beam;
  const auto density = [&](float reading) { return std::exp(score(sensor.rays(one_beam(reading, 5), 1), {3, 2, 0})); };
  const double random = beam.random_share / 5;
  EXPECT_NEAR(density(4), random, 1e-5);
  EXPECT_NEAR(density(1), random + beam.short_share * beam.short_rate * std::exp(-beam.short_rate), 1e-5);
}

TEST(BeamSensor, NoReturnSpeaksOfOpenSpaceAndABadReadingOfNothing) {
  BeamSensor sensor = sensor_of(room(), 0);
  for (const float reading : {infinity, 3.0F, 4.0F}) {
    const Rays rays = sensor.rays(one_beam(reading, 3), 1);
    EXPECT_GT(score(rays, {1, 2, 0}), score(rays, {5, 2, 0}) + 2) << reading;
  }
  for (const float range_max : {80.0F, infinity}) {
    const Rays rays = sensor.rays(one_beam(infinity, range_max), 1);
    EXPECT_GT(score(rays, {-1, 2, 3}), score(rays, {1, 2, 3}) + 2) << range_max;
    EXPECT_GT(score(sensor.rays(one_beam(5.5, range_max), 1), {3, 2, 0}), -10) << range_max;
  }
  EXPECT_TRUE(sensor.rays({.base_from_laser = {}, .range_min = 0.2, .ranges = {not_a_number, -infinity, 0, -1, 0.1}}, 1)
                  .empty());
  EXPECT_TRUE(sensor.rays(one_beam(1, 0), 1).empty());
  EXPECT_TRUE(sensor.rays(one_beam(1, not_a_number), 1).empty());
  EXPECT_TRUE(sensor.rays(Scan{}, 1).empty());
}

TEST(BeamSensor, AScanFromAMountedLidarOnTheMoveFitsBestWhereItBegan) {
  const OccupancyGrid map = room();
  const Pose2 base{2.51, 1.73, 0.4}, mount{0.3, -0.1, 2}, sweep{0.1, 0.02, 0.2};
  Scan scan{.base_from_laser = mount, .angle_min = 3, .angle_increment = -0.03, .ranges = {}, .sweep = sweep};
  for (int beam = 0; beam <= 200; ++beam) {
    const double share = beam / 200.0;
    const Pose2 lidar = base * Pose2{share * sweep.x, share * sweep.y, share * sweep.yaw} * mount;
    scan.ranges.push_back(cast_ray(map, lidar * Pose2{0, 0, scan.bearing(beam)}, 10));
  }
  for (const std::size_t megabytes : {0, 2, 5}) {
    BeamSensor sensor = sensor_of(map, megabytes);
    const Rays rays = sensor.rays(scan, 1);
    for (const Pose2 slip : {Pose2{0.04, 0, 0}, Pose2{0, 0.04, 0}, Pose2{0, 0, 0.02}}) {
      EXPECT_GT(score(rays, base), score(rays, base * slip)) << megabytes;
      EXPECT_GT(score(rays, base), score(rays, base * inverse(slip))) << megabytes;
    }
  }
}

TEST(BeamSensor, WhatTheTableDoesNotHoldIsCast) {
  const OccupancyGrid corridor = drawn(601, 11, [](int i, int j) { return i == 600 || j % 10 == 0; });
  BeamSensor with = sensor_of(corridor, 2), without = sensor_of(corridor, 0);
  ASSERT_GT(with.table_bytes(), 0);
  // The first reading is past the horizon, and the second is taken from off the table.
  for (const auto& [reading, base] :
       {std::pair{29.0F, Pose2{1.025, 0.27, 0}}, {5.0F, Pose2{3, -4.975, half_turn / 2}}}) {
    const float cast = score(without.rays(one_beam(reading, 80), 1), base);
    EXPECT_GT(cast, 1);
    EXPECT_FLOAT_EQ(score(with.rays(one_beam(reading, 80), 1), base), cast);
  }
}

TEST_P(BeamModel, EachSizeOfTableKeepsToItsRoomAndAgreesWithCasting) {
  const OccupancyGrid map = room();
  const GapsBuffer walls = gaps_of(map);
  const Device& device = device_for(GetParam());
  std::size_t larger = SIZE_MAX;
  for (const std::size_t megabytes : {10, 5, 2}) {
    BeamSensor sensor = sensor_of(map, megabytes, device);
    ASSERT_GT(sensor.table_bytes(), 0);
    EXPECT_LE(sensor.table_bytes(), megabytes * 1'000'000);
    EXPECT_LT(sensor.table_bytes(), std::exchange(larger, sensor.table_bytes()));
    RangeTable table = sensor.rays(one_beam(1, 10), 1).table;
    auto ranges = copy_to_host(device, table.ranges, table.bytes());
    table.ranges = ranges.data();

    Dice dice(4);
    Misses misses;
    for (int i = 0; i < 10'000; ++i) {
      const Pose2 ray{dice.uniform(0.2, 5.8), dice.uniform(0.2, 3), dice.uniform(-7, 7)};
      const float bearing = dice.uniform(-3, 3);
      const Vec2<float> from = walls.gaps.in_cells(place_of(ray)), off = table.off_centre(from);
      const double ahead = off.x * std::cos(ray.yaw) + off.y * std::sin(ray.yaw);
      const float range = table.view<float>(from, ray.yaw - bearing)(binary_angle(bearing));
      misses.add(range - ahead - range_from(walls.gaps, ray, 10) / cell);
    }
    EXPECT_NEAR(misses.mean(), 0, 0.1) << megabytes;
    EXPECT_LT(misses.rms(), 0.9 * table.spacing) << megabytes;
    EXPECT_LT(misses.far_share(), 0.02 * table.spacing) << megabytes;
  }
}

TEST(RangeTable, ItsLinesFillEveryCellAtEveryHeading) {
  const GapsBuffer walls = gaps_of(drawn(9, 5, [](int i, int j) { return i == 4 && j == 2; }));
  for (const auto& [width, height] : {std::pair{1U, 1U}, {23U, 6U}, {5U, 18U}}) {
    RangeTable table{.width = width, .height = height, .heading_bits = 6, .unit = 1};
    std::vector<std::uint8_t> zeros(table.bytes(), 0), ones(table.bytes(), 1);
    for (auto* ranges : {&zeros, &ones}) {
      table.ranges = ranges->data();
      for (std::uint32_t heading = 0; heading < table.headings(); ++heading) {
        for (std::uint32_t line = 0; line < table.lines(); ++line) table.fill(walls.gaps, heading, line);
      }
    }
    std::size_t written = 0;
    for (std::size_t i = 0; i < zeros.size(); ++i) written += zeros[i] == ones[i];
    EXPECT_EQ(written, width * height * table.headings());
  }
}

TEST_P(BeamModel, FollowsADriveAmongPeopleWithAndWithoutATable) {
  const Drive drive = simulated_drive(1, 40, {.lidar = {.beams = 60, .base_from_laser = {0.2, 0.05, 0}}});
  for (const std::size_t megabytes : {0, 50}) {
    const auto estimates = drive.run({.initial_pose = drive.start,
                                      .particles = 512,
                                      .backend = GetParam(),
                                      .sensor = {.model = SensorModel::beam},
                                      .beam = {.table_megabytes = megabytes}});
    double squares = 0;
    for (std::size_t i = 10; i < estimates.size(); ++i)
      squares += square(distance(estimates[i].map_from_base, drive.reference[i].pose));
    EXPECT_LT(std::sqrt(squares / 30), megabytes == 0 ? 0.02 : 0.04) << megabytes;
  }
}

RUN_ON_EACH_BACKEND(BeamModel);

}  // namespace
}  // namespace myriad::test

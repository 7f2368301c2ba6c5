#include "simulation/studio_room.hpp"

#include <Eigen/Geometry>
#include <cmath>
#include <numbers>

#include "simulation/flesh.hpp"

namespace myriad {
namespace {

using Eigen::Vector3d;

constexpr double deepest_furniture = 0.6;
constexpr double tile = 0.3;  ///< Flat things are cut this small, so that a lens can bend their edges.

class Furnisher {
 public:
  Furnisher(double half_side, double height, Dice& dice) : half_(half_side), height_(height), dice_(dice) {}

  Mesh furnish() {
    add_floor();
    add_panel({-half_, half_, height_}, {2 * half_, 0, 0}, {0, -2 * half_, 0}, {{250, 250, 246}, 0.01F});
    for (int wall = 0; wall < 4; ++wall) {
      room_from_wall_ =
          Eigen::AngleAxisd(wall * std::numbers::pi / 2, Vector3d::UnitZ()) * Eigen::Translation3d(0, half_, 0);
      add_wall();
    }
    return std::move(mesh_);
  }

 private:
  Paint varied(Paint paint, double spread) {
    const double brightness = dice_.uniform(1 - spread, 1 + spread);
    for (float& value : paint.rgb) value *= brightness * dice_.uniform(1 - spread / 2, 1 + spread / 2);
    return paint;
  }

  Paint any_paint() {
    static constexpr std::array<Paint, 12> paints{{subject_outfit.shirt,
                                                   subject_outfit.trousers,
                                                   subject_outfit.skin,
                                                   {{236, 234, 226}, 0.01F},
                                                   {{176, 180, 184}, 0.02F},
                                                   {{120, 124, 128}, 0.03F},
                                                   {{44, 46, 50}, 0.05F},
                                                   {{190, 152, 104}, 0.05F},
                                                   {{122, 88, 58}, 0.07F},
                                                   {{88, 134, 92}, 0.04F},
                                                   {{222, 194, 86}, 0.03F},
                                                   {{120, 170, 196}, 0.03F}}};
    return varied(paints[dice_.index(paints.size())], 0.2);
  }

  void add_panel(const Vector3d& corner, const Vector3d& right, const Vector3d& up,
                 const std::function<Paint(int, int)>& paint) {
    const int columns = std::ceil(right.norm() / tile), rows = std::ceil(up.norm() / tile);
    const double grain_start = dice_.uniform(0, 2);
    std::vector<Mesh::Vertex> grid;
    for (int row = 0; row <= rows; ++row) {
      for (int column = 0; column <= columns; ++column) {
        const Vector3d across = right * column / columns, along = up * row / rows;
        const float u = grain_start + across.norm() / 2, v = grain_start + along.norm() / 2;
        grid.push_back({room_from_wall_ * (corner + across + along), {u, v}});
      }
    }
    mesh_.add_sheet(grid, columns + 1, paint);
  }

  void add_panel(const Vector3d& corner, const Vector3d& right, const Vector3d& up, const Paint& paint) {
    add_panel(corner, right, up, [&](int /*row*/, int /*column*/) { return paint; });
  }

  /// In a wall's frame x runs to the right and z up, and the room is toward -y.
  void add_box(double left, double bottom, double width, double height, double depth, const Paint& paint) {
    const Vector3d x(width, 0, 0), y(0, depth, 0), z(0, 0, height), corner(left, -depth, bottom);
    add_panel(corner, x, z, paint);
    add_panel(corner + z, x, y, paint);
    add_panel(corner + y, -y, z, paint);
    add_panel(corner + x, y, z, paint);
  }

  void add_floor() {
    const int tiles = std::ceil(2 * half_ / tile);
    std::vector<std::pair<Eigen::AlignedBox2i, Paint>> mats;
    for (int i = 0; i < tiles / 5; ++i) {
      Eigen::Vector2i corner, size;
      for (int& value : corner) value = dice_.index(tiles);
      for (int& value : size) value = 1 + dice_.index(5);
      mats.emplace_back(Eigen::AlignedBox2i(corner, corner + size), any_paint());
    }
    add_panel({-half_, -half_, 0}, {2 * half_, 0, 0}, {0, 2 * half_, 0}, [&](int row, int column) {
      for (const auto& [area, paint] : mats) {
        if (area.contains(Eigen::Vector2i(row, column))) return paint;
      }
      return varied({{146, 140, 128}, 0.035F}, 0.035);
    });
  }

  void add_wall() {
    add_panel({-half_, 0, 0}, {2 * half_, 0, 0}, {0, 0, height_}, varied({{238, 236, 226}, 0.012F}, 0.05));
    add_box(-half_, 0, 2 * half_, 0.1, 0.02, {{110, 106, 100}, 0.02F});
    for (double left = -half_; left < half_ - 1;) {
      const double width = dice_.uniform(0.5, 1.4);
      const double top = dice_.chance(0.35) ? add_shelves(left, width) : add_cabinet(left, width);
      if (top < 1.5 && dice_.chance(0.7)) {
        const double bottom = top + dice_.uniform(0.3, 0.6), height = dice_.uniform(0.4, 1);
        add_box(left + 0.1 * width, bottom, 0.8 * width, height, 0.03, any_paint());
        add_box(left + 0.2 * width, bottom + 0.2 * height, 0.45 * width, 0.5 * height, 0.05, any_paint());
      }
      left += width + dice_.uniform(0.05, 0.7);
    }
  }

  double add_cabinet(double left, double width) {
    const double height = dice_.uniform(0.4, 2), depth = dice_.uniform(0.3, deepest_furniture);
    add_box(left, 0, width, height, depth, any_paint());
    if (height < 1.2) add_things(left, height, width * 0.6);
    return height;
  }

  double add_shelves(double left, double width) {
    constexpr double spacing = 0.42;
    const int shelves = 3 + dice_.index(3);
    const Paint wood = any_paint();
    for (const double side : {left, left + width - 0.03}) add_box(side, 0, 0.03, shelves * spacing, 0.38, wood);
    for (int shelf = 0; shelf < shelves; ++shelf) {
      add_box(left, shelf * spacing + 0.05, width, 0.03, 0.36, wood);
      add_things(left + 0.04, shelf * spacing + 0.08, width - 0.08);
    }
    return shelves * spacing;
  }

  void add_things(double left, double bottom, double width) {
    for (double used = 0; used < width - 0.2;) {
      const double thickness = dice_.uniform(0.05, 0.2), height = dice_.uniform(0.12, 0.34);
      add_box(left + used, bottom, thickness, height, 0.28, any_paint());
      used += thickness + dice_.uniform(0, 0.15);
    }
  }

  double half_, height_;
  Dice& dice_;
  Eigen::Isometry3d room_from_wall_ = Eigen::Isometry3d::Identity();
  Mesh mesh_;
};

}  // namespace

Mesh furnish_room(double clear_radius, double height, Dice& dice) {
  return Furnisher(clear_radius + deepest_furniture, height, dice).furnish();
}

}  // namespace myriad

#include "report/map_figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgcodecs.hpp>

#include "report/map_view.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

/// Labels that would cover each other are joined into one.
std::string draw_labels(const std::vector<Label>& labels, const MapView& view) {
  constexpr double too_close = 30;  // In the picture's pixels.
  const cv::Size size = view.size();
  std::vector<Label> placed;
  for (const Label& label : labels) {
    const Point at = view.pixel(label.at);
    if (!view.shows(at)) continue;
    const auto near =
        std::ranges::find_if(placed, [&](const Label& other) { return distance(other.at, at) < too_close; });
    if (near == placed.end()) {
      placed.push_back({at, label.text});
    } else {
      near->text += ", " + label.text;
    }
  }
  std::string marks;
  for (const Label& label : placed) {
    marks += fmt::format(R"(<text x="{:.2f}%" y="{:.2f}%" dy="-9">{}</text>)", 100 * label.at.x / size.width,
                         100 * label.at.y / size.height, escaped(label.text));
  }
  return marks;
}

}  // namespace

std::string map_figure(const OccupancyGrid& map, const Region& region, int width, int height,
                       const std::vector<Layer>& layers, const std::vector<Label>& labels) {
  constexpr MapColours colours{.unknown = 0xe9eef5, .free = palette::white, .occupied = 0x334155};
  const MapView view(region, {width, height});
  std::vector<std::uint8_t> png;
  cv::imencode(".png", view.draw(map, colours), png, {cv::IMWRITE_PNG_COMPRESSION, 6});

  std::string marks;
  for (Layer layer : layers) {
    for (Point& point : layer.points) point = view.pixel(point);
    marks += svg::path(layer.points, layer.pen);
  }

  // The inner picture scales with the page. The outer one does not, so text keeps its size.
  const ScaleBar bar = view.scale_bar();
  return fmt::format(
      R"svg(<svg role="img" aria-label="map" style="aspect-ratio: {0} / {1}"><svg viewBox="0 0 {0} {1}">)svg"
      R"svg(<image width="{0}" height="{1}" href="data:image/png;base64,{2}"/>{3}</svg>)svg"
      R"svg(<g fill="#{4:06x}" stroke="#fff" stroke-width="3" paint-order="stroke" font-size="12">)svg"
      R"svg(<g text-anchor="middle" font-weight="700">{7}</g><g transform="translate(12 -12)">)svg"
      R"svg(<rect y="100%" width="{5:.2f}%" height="3"/><text y="100%" dy="-5">{6}</text></g></g></svg>)svg",
      width, height, base64(png), marks, palette::ink, 100 * bar.pixels / width, bar.label, draw_labels(labels, view));
}

}  // namespace myriad

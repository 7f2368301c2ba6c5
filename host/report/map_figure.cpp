#include "report/map_figure.hpp"

#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>

#include "report/map_view.hpp"
#include "report/text.hpp"

namespace myriad {

std::string map_figure(const OccupancyGrid& map, const Region& region, int width, int height,
                       const std::vector<Layer>& layers) {
  constexpr MapColours colours{.unknown = 0xe9eef5, .free = palette::white, .occupied = 0x334155};
  const MapView view(region, {width, height});
  std::vector<std::uint8_t> png;
  cv::imencode(".png", view.draw(map, colours), png, {cv::IMWRITE_PNG_COMPRESSION, 6});

  std::string marks;
  for (Layer layer : layers) {
    for (Point& point : layer.points) point = view.pixel(point);
    marks += svg::path(layer.points, layer.pen);
  }

  // The inner picture scales with the page. The outer one does not, so the scale bar's text keeps its size.
  const ScaleBar bar = view.scale_bar();
  return fmt::format(
      R"svg(<svg role="img" aria-label="map" style="aspect-ratio: {0} / {1}"><svg viewBox="0 0 {0} {1}">)svg"
      R"svg(<image width="{0}" height="{1}" href="data:image/png;base64,{2}"/>{3}</svg>)svg"
      R"svg(<g transform="translate(12 -12)" fill="#{4:06x}" stroke="#fff" stroke-width="3" paint-order="stroke">)svg"
      R"svg(<rect y="100%" width="{5:.2f}%" height="3"/><text y="100%" dy="-5" font-size="12">{6}</text></g></svg>)svg",
      width, height, base64(png), marks, palette::ink, 100 * bar.pixels / width, bar.label);
}

}  // namespace myriad

add_library(myriad_report STATIC
  # For any job.
  canvas.cpp page.cpp plot.cpp progress_bar.cpp scale.cpp svg.cpp text.cpp video_writer.cpp
  # For a robot on a map.
  cloud_strip.cpp localization_plots.cpp localization_report.cpp localization_scene.cpp localization_video.cpp
  map_figure.cpp map_view.cpp)
target_link_libraries(myriad_report PUBLIC myriad_base PRIVATE OpenCV::imgproc OpenCV::imgcodecs OpenCV::videoio)

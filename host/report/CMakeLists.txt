add_library(myriad_report STATIC
  # For any job.
  canvas.cpp page.cpp plot.cpp progress_bar.cpp scale.cpp svg.cpp text.cpp timeline.cpp video_writer.cpp
  window.cpp
  # For a robot on a map.
  cloud_strip.cpp events.cpp localization_plots.cpp localization_report.cpp localization_scene.cpp
  localization_video.cpp map_figure.cpp map_view.cpp rival_strip.cpp
  # For a body before cameras.
  body_drawing.cpp body_plots.cpp body_report.cpp body_scene.cpp joint_angles.cpp stage.cpp)
target_link_libraries(myriad_report
  PUBLIC myriad_geometry myriad::opencv_core
  PRIVATE myriad::opencv_imgproc myriad::opencv_imgcodecs myriad::opencv_highgui myriad::xcb
          myriad::avcodec myriad::avformat myriad::avutil myriad::swscale)

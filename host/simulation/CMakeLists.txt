add_library(myriad_simulation STATIC
  # A robot in a building.
  building.cpp floor_plan.cpp people.cpp ray_cast.cpp recording.cpp robot.cpp tour.cpp
  # A person before cameras.
  camera_rig.cpp flesh.cpp generated_clips.cpp limbs.cpp mesh.cpp performer.cpp raster.cpp studio.cpp studio_room.cpp)
target_link_libraries(myriad_simulation
  PUBLIC myriad_geometry myriad::opencv_core
  PRIVATE myriad_formats myriad_settings myriad::opencv_imgproc)

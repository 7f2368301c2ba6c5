# The system's libraries, for the build and for projects that use an installed copy. Each is named with its Debian or
# Ubuntu package, which tools/install-packages reads from here. Those that are not found join `myriad_missing`.

macro(myriad_find_package package name)
  find_package(${name} QUIET ${ARGN})
  if(NOT ${name}_FOUND)
    list(APPEND myriad_missing ${package})
  endif()
endmacro()

# For what has no usable CMake package: defines `myriad::<name>` from a header, and from `lib<name>` unless HEADER_ONLY.
function(myriad_find_library package name header)
  find_path(MYRIAD_${name}_INCLUDE ${header} PATH_SUFFIXES opencv4)
  if(NOT ARGN STREQUAL "HEADER_ONLY")
    find_library(MYRIAD_${name}_LIBRARY ${name})
  endif()
  if(NOT MYRIAD_${name}_INCLUDE OR MYRIAD_${name}_LIBRARY MATCHES "-NOTFOUND$")
    set(myriad_missing ${myriad_missing} ${package} PARENT_SCOPE)
  elseif(NOT TARGET myriad::${name})
    add_library(myriad::${name} INTERFACE IMPORTED)
    target_include_directories(myriad::${name} INTERFACE ${MYRIAD_${name}_INCLUDE})
    target_link_libraries(myriad::${name} INTERFACE ${MYRIAD_${name}_LIBRARY})
    if(name MATCHES "^opencv_" AND NOT name STREQUAL "opencv_core")
      target_link_libraries(myriad::${name} INTERFACE myriad::opencv_core)
    endif()
  endif()
endfunction()

macro(myriad_find_for_engine)
  myriad_find_package(libeigen3-dev Eigen3 NO_MODULE)
  myriad_find_package(libfmt-dev fmt)
  myriad_find_package(libtbb-dev TBB NO_MODULE)
  myriad_find_library(librandom123-dev random123 Random123/philox.h HEADER_ONLY)
  # Debian's CMake package for xsimd names a library, xtl, that it does not bring.
  myriad_find_library(libxsimd-dev xsimd xsimd/xsimd.hpp HEADER_ONLY)
  find_package(Threads REQUIRED QUIET)
endmacro()

# For the localizer, the trackers and the readers.
macro(myriad_find_for_jobs)
  myriad_find_package(libarchive-dev LibArchive)
  myriad_find_package(libbz2-dev BZip2)
  myriad_find_package(libsqlite3-dev SQLite3)
  myriad_find_package(libtomlplusplus-dev tomlplusplus)
  myriad_find_package(nlohmann-json3-dev nlohmann_json)
  myriad_find_package(zlib1g-dev ZLIB)
  myriad_find_library(liblz4-dev lz4 lz4frame.h)
  myriad_find_library(libyaml-cpp-dev yaml-cpp yaml-cpp/yaml.h)
  myriad_find_library(libzstd-dev zstd zstd.h)
  # OpenCV's own CMake package ships only with all fifty modules.
  myriad_find_library(libopencv-core-dev opencv_core opencv2/core.hpp)
  myriad_find_library(libopencv-imgproc-dev opencv_imgproc opencv2/imgproc.hpp)
  myriad_find_library(libopencv-imgcodecs-dev opencv_imgcodecs opencv2/imgcodecs.hpp)
endmacro()

macro(myriad_find_for_program)
  myriad_find_package(libcli11-dev CLI11)
  myriad_find_library(libavcodec-dev avcodec libavcodec/avcodec.h)
  myriad_find_library(libavformat-dev avformat libavformat/avformat.h)
  myriad_find_library(libavutil-dev avutil libavutil/opt.h)
  myriad_find_library(libswscale-dev swscale libswscale/swscale.h)
  myriad_find_library(libopencv-videoio-dev opencv_videoio opencv2/videoio.hpp)
  myriad_find_library(libopencv-highgui-dev opencv_highgui opencv2/highgui.hpp)
  myriad_find_library(libxcb1-dev xcb xcb/xcb.h)
endmacro()

macro(myriad_find_for_tests)
  myriad_find_package(libgtest-dev GTest)
  myriad_find_library(libgmock-dev gmock gmock/gmock.h)
  myriad_find_library(libopencv-calib3d-dev opencv_calib3d opencv2/calib3d.hpp)
endmacro()

# For where nothing can be looked for: all of the above but the tests'.
function(myriad_count_all_as_missing)
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_FILE} text)
  string(REGEX REPLACE "macro.myriad_find_for_tests.*" "" text "${text}")
  string(REGEX MATCHALL "  myriad_find_(package|library)[(][^ ]+" packages "${text}")
  list(TRANSFORM packages REPLACE ".*[(]" "")
  set(myriad_missing ${ARGN} ${packages} PARENT_SCOPE)
endfunction()

# The indent keeps CMake from folding the line.
function(myriad_describe_missing variable)
  list(JOIN myriad_missing " " packages)
  set(${variable} "myriad needs packages that are missing. On Debian or Ubuntu, run:\n  sudo apt-get install ${packages}\n"
      PARENT_SCOPE)
endfunction()

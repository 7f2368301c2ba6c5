add_library(myriad_bags STATIC
  bag.cpp bag_files.cpp chunked_file.cpp ledger.cpp mcap_file.cpp ros1_file.cpp sqlite_file.cpp storage_file.cpp stream.cpp
  unpacker.cpp)
target_link_libraries(myriad_bags
  PUBLIC myriad_formats
  PRIVATE BZip2::BZip2 SQLite::SQLite3 ZLIB::ZLIB myriad::lz4 myriad::yaml-cpp myriad::zstd)

# What the messages mean, above the containers.
add_library(myriad_logs STATIC
  bag_reader.cpp choice.cpp frames.cpp inspection.cpp link_history.cpp log.cpp messages.cpp survey.cpp)
target_link_libraries(myriad_logs PUBLIC myriad_bags)

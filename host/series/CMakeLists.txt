set(models ${PROJECT_SOURCE_DIR}/kernels/myriad/models)

add_library(myriad_series STATIC filter.cpp linear.cpp report.cpp run.cpp settings.cpp steps.cpp volatility.cpp
  warehouse.cpp)
myriad_add_model(myriad_series HEADER ${models}/linear.hpp
                 MODELS myriad::LinearGaussian<2> myriad::LinearGaussian<4> myriad::LinearGaussian<8>)
myriad_add_model(myriad_series HEADER ${models}/volatility.hpp MODELS myriad::StochasticVolatility)
myriad_add_model(myriad_series HEADER ${models}/warehouse.hpp MODELS myriad::warehouse::Robot)
target_link_libraries(myriad_series PUBLIC myriad_engine myriad_formats myriad_report myriad_settings
                      PRIVATE myriad_filters)

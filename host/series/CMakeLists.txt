set(models ${PROJECT_SOURCE_DIR}/kernels/myriad/models)

# A library of its own, since the benchmarks use it too.
add_library(myriad_volatility STATIC)
myriad_add_model(myriad_volatility HEADER ${models}/volatility.hpp MODELS myriad::StochasticVolatility)

#pragma once
#include <gtest/gtest.h>

#include "myriad/backend.hpp"

namespace myriad::test {

/// A suite that runs on each back end. Without a GPU, its CUDA half is skipped.
class OnEachBackend : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::cuda && device_for(Backend::automatic).backend() != Backend::cuda) {
      GTEST_SKIP() << "needs a GPU";
    }
  }
};

#define RUN_ON_EACH_BACKEND(Suite)                                                                \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(myriad::Backend::cpu, myriad::Backend::cuda), \
                           [](const auto& test) { return to_string(test.param); })

}  // namespace myriad::test

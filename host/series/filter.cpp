#include "series/filter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/text.hpp"
#include "series/matrices.hpp"

namespace myriad::series {
namespace {

using Eigen::Index, Eigen::VectorXd;

void override_with(const NumberRows& setting, std::string_view key, VectorXd& values) {
  if (setting.empty()) return;
  const VectorXd given = vector_of(setting, key);
  check_count(key, given.size(), values.size(), "field of the state");
  values = given;
}

}  // namespace

void BuiltIn::refuse_method(std::string_view what, std::string_view others) const {
  throw InputError(fmt::format("method is {}, which cannot take {}; give {}", to_string(options.method), what, others));
}

std::shared_ptr<BuiltIn> built_in(const Options& options) {
  const Options valid = checked(options);
  if (!valid.model) throw InputError("model is not set; give linear, volatility or warehouse");
  if (valid.model == ModelName::linear) return linear_model(valid);
  if (valid.learn)
    throw InputError(fmt::format("learn cannot take the {} model; it fits the linear one", to_string(*valid.model)));
  return valid.model == ModelName::volatility ? volatility_model(valid) : warehouse_model(valid);
}

Filter::Filter(const Options& options) : Filter(built_in(options), nullptr) {}

Filter::Filter(std::shared_ptr<BuiltIn> model, const Steps* steps)
    : model_(std::move(model)), steps_(steps), warnings_(model_->warnings) {
  const Options& options = model_->options;
  if (options.learn && !steps) throw InputError("learn takes a whole series; filter one, and step with what is learnt");
  if (options.method == Method::grid) lay_grid();
  Index lag = options.lag;
  if (steps) lag = options.method == Method::particle ? std::min(lag, steps->size() - 1) : steps->size() - 1;
  try {
    filter_ = model_->start(grid_);
    if (options.smooth) filter_->remember(lag);
  } catch (const InputError& error) {
    if (options.method != Method::grid) throw;
    throw InputError(explained(error));
  }
  belief_ = unpadded(filter_->estimate());
}

const Belief& Filter::step(std::optional<VectorXd> readings, const std::optional<VectorXd>& control) {
  if (!readings) readings = VectorXd::Constant(model_->reading_count, NAN);
  const VectorXd none;
  const VectorXd& move = control ? *control : none;
  check_count("reading", readings->size(), model_->reading_count, "reading of the model");
  if (control || rows_ > 0) check_count("control", move.size(), model_->control_count, "control of the model");
  for (Index k = 0; k < readings->size(); ++k)
    if (!is_allowed((*readings)[k], true)) throw InputError(refusal(fmt::format("reading[{}]", k), (*readings)[k]));
  for (Index k = 0; k < move.size(); ++k)
    if (!is_allowed(move[k], rows_ == 0)) throw InputError(refusal(fmt::format("control[{}]", k), move[k]));
  if (model_->convert(*readings)) take(*readings, move);
  return belief_;
}

void Filter::take(const VectorXd& readings, const VectorXd& control) {
  const Index row = rows_;
  try {
    row == 0 ? filter_->update(readings) : filter_->advance(control, readings);
  } catch (const InputError& error) {
    throw InputError(place(row), explained(error));
  }
  ++rows_;
  belief_ = unpadded(filter_->estimate());
  if (!belief_.mean.allFinite())
    throw InputError(place(row), "the state has overflowed by this row; check the model's motion");
  if (row == 0 && (control.array().abs() > 0).any()) {
    warn_once(row,
              "the prior is for this row, so its control is not used; to move first, put a row with no readings above "
              "it");
  }
  if (belief_.rejected) {
    warn_once(row,
              "nothing in the belief explains these readings, so they are passed over, and the log evidence is "
              "minus infinity; check them against the model");
  }
  if (const auto doubt = model_->doubt(readings)) warn_once(row, *doubt);
  if (belief_.ess) check_particles(row);
  if (!grid_.axes.empty()) check_grid(row);
}

Belief Filter::smoothed(Index rows_back) const {
  const Options& options = model_->options;
  if (!options.smooth) throw InputError("smooth is not set, so the filter keeps no past; set it, and lag");
  if (const Index kept = std::clamp<Index>(rows_ - 1, 0, options.lag); rows_back < 0 || rows_back > kept)
    throw InputError(fmt::format("the filter can look {} steps back, not {}; lag sets the most", kept, rows_back));
  return unpadded(filter_->smoothed(rows_back));
}

SharedCloud Filter::share() const {
  std::optional<SharedCloud> cloud = filter_->share();
  if (!cloud) {
    throw InputError(
        fmt::format("method is {}, which has no particles; give particle", to_string(model_->options.method)));
  }
  cloud->fields.resize(fields().size());
  return *std::move(cloud);
}

void Filter::warn_once(Index row, std::string_view text) {
  if (std::ranges::none_of(warnings_, [&](const std::string& given) { return given.ends_with(text); }))
    warnings_.push_back(fmt::format("{}: {}", place(row).text(), text));
}

/// The settings under `grid` override the model's own layout.
void Filter::lay_grid() {
  const auto& given = model_->options.grid;
  layout_ = model_->grid_layout(steps_);
  layout_.is_walled = layout_.is_walled && given.low.empty() && given.high.empty();
  // A new spacing divides the same stretch, unless that is given too.
  VectorXd shift = -layout_.spacing / 2;
  override_with(given.spacing, "grid.spacing", layout_.spacing);
  shift += layout_.spacing / 2;
  layout_.low += shift;
  layout_.high -= shift;
  override_with(given.low, "grid.low", layout_.low);
  override_with(given.high, "grid.high", layout_.high);

  for (Index field = 0; field < layout_.low.size(); ++field) {
    const double low = layout_.low[field], high = layout_.high[field], spacing = layout_.spacing[field];
    if (!(low <= high)) {
      throw InputError(
          fmt::format("grid.low is {} for {}, and grid.high is {}; give a low below the high, and a "
                      "grid.spacing that fits between them",
                      low, excerpt(fields()[field]), high));
    }
    const double cells = std::min(std::round((high - low) / spacing) + 1, 1e18);
    grid_.axes.push_back({low - spacing / 2, low + (cells - 0.5) * spacing, static_cast<std::size_t>(cells)});
  }
}

Place Filter::place(Index row) const { return steps_ ? steps_->place(row) : array_row(row); }

std::string Filter::explained(const InputError& error) const {
  return error.what() + std::string(grid_.axes.empty() ? "" : " (grid.low, grid.high and grid.spacing set the axes)");
}

Belief Filter::unpadded(Belief belief) const {
  if (const Index size = std::ssize(fields()); size < belief.mean.size()) {
    belief.mean = VectorXd(belief.mean.head(size));
    belief.covariance = Eigen::MatrixXd(belief.covariance.topLeftCorner(size, size));
  }
  return belief;
}

void Filter::check_particles(Index row) {
  if (belief_.ess < 20) {
    warn_once(row,
              "fewer than 20 particles carry the weight, so the estimates and the evidence may be far off; check "
              "the readings against the model, or use more particles");
  }
  for (Index field = 0; field < belief_.mean.size(); ++field) {
    if (const double sd = belief_.sd(field); sd > 0 && sd < 1e-6 * std::abs(belief_.mean[field])) {
      warn_once(row,
                "the state is too large beside its spread for the particles' single precision; subtract an origin "
                "from the data, or use another method");
    }
  }
}

void Filter::check_grid(Index row) {
  for (Index field = 0; !layout_.is_walled && field < belief_.mean.size(); ++field) {
    const double mean = belief_.mean[field], reach = 3 * belief_.sd(field);
    if (!model_->options.grid.spacing.empty() && reach < layout_.spacing[field])
      warn_once(row, "the belief is narrower than a cell, so the results may be far off; lower grid.spacing");
    if (mean - reach < layout_.low[field] || mean + reach > layout_.high[field]) {
      warn_once(row, "the belief reaches the grid's edge, and is cut off there; widen grid.low and grid.high");
      layout_.is_walled = true;  // What is left of it may look narrow, and earns no further warning.
    }
  }
}

}  // namespace myriad::series

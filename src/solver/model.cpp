#include "solver/model.hpp"

#include <algorithm>

namespace heddle::solver {
namespace {

constexpr auto key_of = [](const InputValue& entry) { return entry.variable.key(); };

}  // namespace

void Model::assign(std::span<const InputValue> values) {
  values_.assign(values.begin(), values.end());
  sort();
}

void Model::assign(const Trace& trace) {
  values_.clear();
  for (const Input& input : trace.inputs) values_.push_back({input.variable, input.value});
  sort();
}

void Model::sort() {
  if (!std::ranges::is_sorted(values_, {}, key_of)) std::ranges::sort(values_, {}, key_of);
}

Bits Model::operator[](Variable variable) const {
  const auto place = std::ranges::lower_bound(values_, variable.key(), {}, key_of);
  return place != values_.end() && place->variable == variable ? place->value & mask_of(variable.width) : 0;
}

void Model::set(Variable variable, Bits value) {
  const auto place = std::ranges::lower_bound(values_, variable.key(), {}, key_of);
  if (place != values_.end() && place->variable == variable) {
    place->value = value;
  } else {
    values_.insert(place, {variable, value});
  }
}

void Model::write_inputs(std::vector<InputValue>& inputs) const {
  inputs.clear();
  for (const InputValue& entry : values_) {
    if (entry.variable.kind == Variable::Kind::input) inputs.push_back(entry);
  }
}

}  // namespace heddle::solver

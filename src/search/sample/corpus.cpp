#include "search/sample/corpus.hpp"

#include <functional>
#include <utility>

namespace heddle::search {
namespace {

constexpr std::size_t max_bytes = 32 << 20;
constexpr std::size_t max_bytes_sent = 256 << 10;

std::size_t bytes_of(const Seed& seed) {
  return sizeof seed + seed.inputs.size() * sizeof(InputValue) + seed.schedule.size() * sizeof(Move);
}

template <class Better>
Seed& best_of_a_few(std::vector<Seed>& seeds, std::mt19937_64& random, Better better) {
  constexpr unsigned few = 4;
  Seed* best = &seeds[random() % seeds.size()];
  for (unsigned round = 1; round < few; round++) {
    Seed& other = seeds[random() % seeds.size()];
    if (better(other.uses, best->uses)) best = &other;
  }
  return *best;
}

}  // namespace

void Corpus::add(Seed seed, std::mt19937_64& random) {
  while (bytes_ > max_bytes) {
    std::swap(best_of_a_few(seeds_, random, std::greater{}), seeds_.back());
    bytes_ -= bytes_of(seeds_.back());
    seeds_.pop_back();
  }
  bytes_ += bytes_of(seed);
  seeds_.push_back(std::move(seed));
}

std::span<const Seed> Corpus::latest() const {
  std::size_t first = seeds_.size();
  for (std::size_t bytes = 0; first > 0 && bytes < max_bytes_sent;) bytes += bytes_of(seeds_[--first]);
  return std::span(seeds_).subspan(first);
}

const Seed& Corpus::pick(std::mt19937_64& random) {
  Seed& seed = best_of_a_few(seeds_, random, std::less{});
  seed.uses++;
  return seed;
}

void Corpus::forget_schedules() {
  for (Seed& seed : seeds_) bytes_ -= std::exchange(seed.schedule, {}).size() * sizeof(Move);
}

}  // namespace heddle::search

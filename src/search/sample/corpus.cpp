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

/// Tournament selection, by how often each seed has been used.
template <class Better>
Seed& tournament(std::vector<Seed>& seeds, std::mt19937_64& random, Better better) {
  constexpr unsigned entrants = 4;
  Seed* best = &seeds[random() % seeds.size()];
  for (unsigned round = 1; round < entrants; round++) {
    Seed& other = seeds[random() % seeds.size()];
    if (better(other.uses, best->uses)) best = &other;
  }
  return *best;
}

}  // namespace

void Corpus::add(Seed seed, std::mt19937_64& random) {
  while (bytes_ > max_bytes) {
    std::swap(tournament(seeds_, random, std::greater{}), seeds_.back());
    bytes_ -= bytes_of(seeds_.back());
    seeds_.pop_back();
  }
  bytes_ += bytes_of(seed);
  seeds_.push_back(std::move(seed));
}

std::span<const Seed> Corpus::latest() const {
  std::size_t first = seeds_.size();
  std::size_t bytes = 0;
  while (first > 0 && bytes < max_bytes_sent) {
    first--;
    bytes += bytes_of(seeds_[first]);
  }
  return std::span(seeds_).subspan(first);
}

const Seed& Corpus::pick(std::mt19937_64& random) {
  Seed& seed = tournament(seeds_, random, std::less{});
  seed.uses++;
  return seed;
}

void Corpus::forget_schedules() {
  for (Seed& seed : seeds_) {
    bytes_ -= seed.schedule.size() * sizeof(Move);
    seed.schedule = std::vector<Move>();
  }
}

}  // namespace heddle::search

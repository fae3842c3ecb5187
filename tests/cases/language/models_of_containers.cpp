// The models of the out-of-line parts of std::set, std::list and hashing keep the containers' invariants,
// and agree with libstdc++'s own code, which dlsym still finds.
// CASE: -std=c++20 => clean executions=1
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <list>
#include <set>
#include <unordered_set>

template <class Function>
Function* real(const char* symbol) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, symbol));
}

int black_height(const std::_Rb_tree_node_base* node, const std::_Rb_tree_node_base* parent) {
  if (node == nullptr) return 0;
  const bool is_black = node->_M_color == std::_S_black;
  assert(node->_M_parent == parent && (is_black || parent->_M_color == std::_S_black));
  const int height = black_height(node->_M_left, node);
  assert(height == black_height(node->_M_right, node));
  return height + is_black;
}

void check_set(unsigned keys) {
  std::set<unsigned> set;
  unsigned long members = 0;
  for (unsigned round = 0, random = 1; round < 400; round++) {
    random = random * 1664525 + 1013904223;
    const unsigned key = (random >> 16) % keys;
    if (set.erase(key) == 0) set.insert(key);
    members ^= 1UL << key;
    black_height(set.end()._M_node->_M_parent, set.end()._M_node);
    unsigned long forward = 0, backward = 0;
    for (const unsigned member : set) assert(forward >> member == 0), forward |= 1UL << member;
    for (auto at = set.rbegin(); at != set.rend(); ++at) backward |= 1UL << *at;
    assert(forward == members && backward == members);
  }
}

void check_list() {
  std::list<int> a{3, 1, 2}, b;
  a.swap(b);
  a = {9, 8};
  b.splice(std::next(b.begin()), a);
  b.reverse();
  assert(a.empty() && std::ranges::equal(b, std::array{2, 1, 8, 9, 3}));
  b.sort();
  b.remove(8);
  assert(std::ranges::equal(b, std::array{1, 2, 3, 9}) && b.back() == 9);
}

void check_hashing() {
  const auto hash = real<decltype(std::_Hash_bytes)>("_ZSt11_Hash_bytesPKvmm");
  const char text[] = "some \xe9 text to be hashed";
  for (std::size_t size = 0; size < sizeof text; size++) assert(std::_Hash_bytes(text, size, 7) == hash(text, size, 7));

  using Policy = std::__detail::_Prime_rehash_policy;
  const auto need_rehash = real<std::pair<bool, std::size_t>(Policy*, std::size_t, std::size_t, std::size_t)>(
      "_ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm");
  const auto next_size = real<std::size_t(Policy*, std::size_t)>("_ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm");
  for (const float load : {0.3F, 1.0F, 2.5F}) {
    Policy ours(load), theirs(load);
    for (std::size_t size = 0, buckets = 1; size < 200; size++) {
      const auto growth = ours._M_need_rehash(buckets, size, 1);
      assert(growth == need_rehash(&theirs, buckets, size, 1) && ours._M_state() == theirs._M_state());
      if (growth.first) buckets = growth.second;
    }
    for (std::size_t size = 0; size < 40; size++)
      assert(ours._M_next_bkt(size) == next_size(&theirs, size) && ours._M_state() == theirs._M_state());
  }
}

int main() {
  check_set(3);
  check_set(40);
  check_list();
  check_hashing();
}

#include "runtime/entry/library_caches.hpp"

// These exist only if the program links the C++ library.
[[gnu::weak]] const void* classic_locale() asm("_ZNSt6locale7classicEv");
[[gnu::weak]] const void* character_facet(const void* locale) asm(
    "_ZSt9use_facetISt5ctypeIcEERKT_RKSt6locale");
[[gnu::weak]] void fill_narrow_cache(const void* facet) asm("_ZNKSt5ctypeIcE14_M_narrow_initEv");
[[gnu::weak]] void fill_widen_cache(const void* facet) asm("_ZNKSt5ctypeIcE13_M_widen_initEv");

namespace heddle::rt::inline entry {

void fill_library_caches() {
  if (classic_locale == nullptr || character_facet == nullptr) return;
  const void* facet = character_facet(classic_locale());
  if (fill_narrow_cache != nullptr) fill_narrow_cache(facet);
  if (fill_widen_cache != nullptr) fill_widen_cache(facet);
}

}  // namespace heddle::rt::inline entry

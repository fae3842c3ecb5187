#pragma once

#include "instrument/ir.hpp"
#include "trace/source_types.hpp"

namespace heddle::instrument {

/// Builds the `SourceTypes` of one module, from the debug information.
class TypeTable {
 public:
  void add_variable(SiteId site, const DIVariable& variable);
  /// Says what the call returns, and so do its copies wherever it is inlined. The type is null if the calling
  /// function returns the block as a `void*`.
  void mark_call(const CallBase& call, const DIType* block);
  /// Does nothing unless the call has been marked.
  void add_call(SiteId site, const CallBase& call);

  [[nodiscard]] std::string encode() const { return table_.encode(); }

 private:
  /// A call as it was written. Metadata would not survive inlining.
  using WrittenCall = std::tuple<const DIScope*, unsigned, unsigned, const Function*>;

  static WrittenCall as_written(const CallBase& call);
  TypeId describe(const DIType* type);
  SourceType analyse(const DIType& type);
  SourceType analyse_array(const DICompositeType& array, unsigned dimension);
  SourceType analyse_record(const DICompositeType& record);
  void add_bit_field(SourceType& record, const DIDerivedType& field);
  /// `new[]` puts the number of elements before them.
  TypeId array_after_cookie(TypeId element, std::uint64_t cookie_size);
  TypeId append(SourceType type);

  SourceTypes table_;
  DenseMap<const DIType*, TypeId> described_;
  DenseMap<WrittenCall, const DIType*> marked_calls_;
};

/// Null unless `node` is a data member of each object of a class, or a base that is not virtual.
const DIDerivedType* as_part_of_object(const DINode* node);

}  // namespace heddle::instrument

#include "trace/source_types.hpp"

#include "support/codec.hpp"
#include "trace/ids.hpp"

namespace heddle::inline trace {

void transfer(auto& codec, MaybeConst<SourceType::Member> auto& member) {
  codec(member.name, member.offset, member.type);
}

void transfer(auto& codec, MaybeConst<SourceType> auto& type) {
  codec(type.kind, type.name, type.size, type.element, type.members);
}

std::string SourceTypes::encode() const {
  Encoder encoder;
  encoder(types, of_sites);
  return encoder.take();
}

SourceTypes SourceTypes::decode(std::string_view bytes) {
  SourceTypes result;
  if (bytes.empty()) return result;
  Decoder decoder(bytes, "the program's map is damaged; rebuild the program");
  decoder(result.types, result.of_sites);
  decoder.require(!result.types.empty());
  result.types.front() = {};
  for (std::size_t id = 1; id < result.types.size(); id++) {
    decoder.require(index(result.types[id].element) < id);
    for (const SourceType::Member& member : result.types[id].members)
      decoder.require(index(member.type) < id);
  }
  for (const auto& [site, type] : result.of_sites) decoder.require(index(type) < result.types.size());
  return result;
}

}  // namespace heddle::inline trace

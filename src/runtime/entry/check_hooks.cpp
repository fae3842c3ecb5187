// The hooks for checks that an object's address and size alone cannot make.
#include "runtime/abi.hpp"
#include "runtime/access/locals.hpp"
#include "runtime/base/failures.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/memory/explanations.hpp"
#include "runtime/memory/objects.hpp"
#include "runtime/symbolic/decisions.hpp"

using namespace heddle;
using namespace heddle::rt;

namespace {

/// `std::_Rb_tree_node_base`, whose layout libstdc++'s inline code fixes.
struct TreeNode {
  enum class Colour : std::uint32_t { red, black };

  Colour colour;
  const TreeNode* parent;
  const TreeNode* left;
  const TreeNode* right;
};

/// `std::_List_node_header`. A node that holds an element has that in the place of the size.
struct ListNode {
  const ListNode* next;
  const ListNode* previous;
  Word size;
};

template <class Node>
const Object* holder_of(const Node* node) {
  const Range bytes = {address_of(node), sizeof *node};
  const Object* object = object_before(bytes.address);
  return object != nullptr && object->life == Life::alive && object->contains(bytes) ? object : nullptr;
}

/// `end()` is the header, which lies in the container. Looking at it is no access, since a thread may use an
/// element while another inserts. The root is its parent's parent too, but that parent is red.
bool is_header(const TreeNode& node) {
  if (node.colour != TreeNode::Colour::red) return false;
  if (node.parent == nullptr) return node.left == &node;
  return holder_of(node.parent) != nullptr && node.parent->parent == &node &&
         node.parent->colour == TreeNode::Colour::black;
}

bool starts_heap_block(const ListNode* node) {
  const Object* holder = holder_of(node);
  return holder != nullptr && holder->on_heap() && holder->address == address_of(node);
}

/// An element has a heap block of its own, unless it is from a pool. So only the header can lack one while
/// all the others have one, but for a ring of two, in which the size tells.
bool is_header(const ListNode& node) {
  if (node.next == &node) return true;
  if (starts_heap_block(&node)) return false;
  // The links may be half changed, and not lead back here.
  constexpr Word longest_walk = Word{1} << 20;
  Word others = 0;
  for (const ListNode* other = node.next; other != &node; other = other->next) {
    if (others == longest_walk || !starts_heap_block(other)) return false;
    others++;
  }
  return others == node.size && (others > 1 || node.next->size != 1);
}

/// The memory beyond is sound, so a run that ignores the finding can go on.
bool checks_bounds() { return running() && looks_for(FindingKind::out_of_bounds); }

[[noreturn]] void stop_with_object(Failure& failure, const void* pointer) {
  if (const Object* object = object_meant_by(address_of(pointer)))
    blame_object(failure, *object, {address_of(pointer), 0});
  stop_after(failure);
}

}  // namespace

void abi::__heddle_index(Site site, const void* array, Word index, Shadow index_shadow, Word count) {
  if (!checks_bounds()) return;
  const NodeId position = operand(index_shadow, index, word_width);
  require_defined(site, position, "an address");
  if (decide(site, make(Op::ult, position, constant(count, word_width)), Event::check)) return;
  stop_with_object(report(FindingKind::out_of_bounds, site, "index %ld is outside an array of %lu elements",
                          static_cast<long>(word_of(position)), count),
                   array);
}

void abi::__heddle_tree_node(Site site, const void* node) {
  const auto* tree_node = static_cast<const TreeNode*>(node);
  if (!checks_bounds() || holder_of(tree_node) == nullptr || !is_header(*tree_node)) return;
  stop_with_object(report(FindingKind::out_of_bounds, site, "the end of a map or set is dereferenced"), node);
}

void abi::__heddle_list_node(Site site, const void* node) {
  const auto* list_node = static_cast<const ListNode*>(node);
  if (!checks_bounds() || holder_of(list_node) == nullptr || !is_header(*list_node)) return;
  stop_with_object(report(FindingKind::out_of_bounds, site, "the end of a list is dereferenced"), node);
}

void abi::__heddle_bit_scan(Site site, Word is_zero, Shadow is_zero_shadow) {
  if (running() && !decide(site, negation(operand(is_zero_shadow, is_zero, 1)), Event::check))
    fail(FindingKind::signed_overflow, site, "counting the leading or trailing zeros of 0 is undefined");
}

// The pass calls these two as the program would, so each value of an argument is a path.

HEDDLE_EXPORT void __heddle_note_copy_of_members(int leaves_array) {
  if (leaves_array != 0 && checks_bounds())
    add_gap(calling_site(), GapKind::not_followed,
            {"whether a copy that leaves a member array is meant for the next members"});
}

HEDDLE_EXPORT void __heddle_cut_at_stack_probe() {
  if (running())
    cut_run(calling_site(), GapKind::not_followed, {"the depth of the stack, as a local's address tells it"});
}

void abi::__heddle_tail_call(Site site) {
  if (running()) note_tail_call(site);
}

// The links of std::list: a ring through the list's own header.
#include <list>

#include "model.h"

namespace std::__detail {
namespace {

using Node = _List_node_base;

void join(Node* before, Node* after) {
  before->_M_next = after;
  after->_M_prev = before;
}

/// Gives `header` the nodes of `ring`, which is a copy of the header at `old_header`.
void adopt(Node& header, const Node& ring, const Node* old_header) {
  const bool is_empty = ring._M_next == old_header;
  if (is_empty) {
    join(&header, &header);
  } else {
    join(&header, ring._M_next);
    join(ring._M_prev, &header);
  }
}

}  // namespace

void Node::swap(Node& a, Node& b) noexcept {
  const Node old_a = a;
  const Node old_b = b;
  adopt(a, old_b, &b);
  adopt(b, old_a, &a);
}

void Node::_M_transfer(Node* const first, Node* const end) noexcept {
  if (this == end) return;
  Node* last = end->_M_prev;
  join(first->_M_prev, end);
  join(_M_prev, first);
  join(last, this);
}

void Node::_M_reverse() noexcept {
  Node* node = this;
  do {
    std::swap(node->_M_next, node->_M_prev);
    node = node->_M_prev;
  } while (node != this);
}

void Node::_M_hook(Node* const next) noexcept {
  join(next->_M_prev, this);
  join(this, next);
}

void Node::_M_unhook() noexcept { join(_M_prev, _M_next); }

}  // namespace std::__detail

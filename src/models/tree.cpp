// The red-black tree under std::map and std::set, after Cormen et al., "Introduction to Algorithms",
// chapter 13. libstdc++'s inline code fixes the layout: the header's parent is the root and the root's is
// the header, its left and right are the first and last nodes, and it is red.
#include <map>

#include "model.h"

namespace {

using Node = std::_Rb_tree_node_base;
enum Side : bool { left, right };

Side other(Side side) { return static_cast<Side>(!side); }
Node*& child(Node* node, Side side) { return side == left ? node->_M_left : node->_M_right; }
bool is_red(const Node* node) { return node != nullptr && node->_M_color == std::_S_red; }
void make_red(Node* node) { node->_M_color = std::_S_red; }
void make_black(Node* node) { node->_M_color = std::_S_black; }
bool is_header(const Node* node) { return is_red(node) && node->_M_parent->_M_parent == node; }
Side side_of(const Node* node, const Node* parent) { return parent->_M_left == node ? left : right; }

Node* outermost(Node* node, Side side) {
  while (child(node, side) != nullptr) node = child(node, side);
  return node;
}

/// The next node in order towards `side`, or the header if there is none.
Node* neighbour(Node* node, Side side) {
  if (child(node, side) != nullptr) return outermost(child(node, side), other(side));
  while (!is_header(node->_M_parent) && child(node->_M_parent, side) == node) node = node->_M_parent;
  return node->_M_parent;
}

Node* previous(Node* node) { return is_header(node) ? node->_M_right : neighbour(node, left); }

/// Hangs `replacement`, which may be null, where `node` hangs.
void transplant(Node* node, Node* replacement, Node& header) {
  Node* parent = node->_M_parent;
  Node*& link = parent == &header ? header._M_parent : child(parent, side_of(node, parent));
  link = replacement;
  if (replacement != nullptr) replacement->_M_parent = parent;
}

void attach(Node* parent, Side side, Node* node) {
  child(parent, side) = node;
  if (node != nullptr) node->_M_parent = parent;
}

/// Moves `node` down to `side`.
void rotate(Node* node, Side side, Node& header) {
  Node* pivot = child(node, other(side));
  transplant(node, pivot, header);
  attach(node, other(side), child(pivot, side));
  attach(pivot, side, node);
}

void fix_after_insertion(Node* node, Node& header) {
  while (node != header._M_parent && is_red(node->_M_parent)) {
    Node* parent = node->_M_parent;
    Node* grandparent = parent->_M_parent;
    const Side side = side_of(parent, grandparent);
    make_red(grandparent);
    Node* uncle = child(grandparent, other(side));
    if (is_red(uncle)) {
      make_black(parent);
      make_black(uncle);
      node = grandparent;
      continue;
    }
    if (side_of(node, parent) != side) rotate(parent, side, header);
    make_black(child(grandparent, side));
    rotate(grandparent, other(side), header);
    break;
  }
  make_black(header._M_parent);
}

/// The paths through `node`, which may be null, are one black node short.
void fix_after_removal(Node* node, Node* parent, Node& header) {
  while (parent != &header && !is_red(node)) {
    const Side side = side_of(node, parent);
    if (is_red(child(parent, other(side)))) {
      make_black(child(parent, other(side)));
      make_red(parent);
      rotate(parent, side, header);
    }
    Node* sibling = child(parent, other(side));
    if (!is_red(sibling->_M_left) && !is_red(sibling->_M_right)) {
      make_red(sibling);
      node = parent;
      parent = node->_M_parent;
      continue;
    }
    if (!is_red(child(sibling, other(side)))) {
      rotate(sibling, other(side), header);
      sibling = sibling->_M_parent;
    }
    sibling->_M_color = parent->_M_color;
    make_black(parent);
    make_black(child(sibling, other(side)));
    rotate(parent, side, header);
    return;
  }
  if (node != nullptr) make_black(node);
}

}  // namespace

namespace std {

Node* _Rb_tree_increment(Node* node) noexcept { return neighbour(node, ::right); }
const Node* _Rb_tree_increment(const Node* node) noexcept {
  return neighbour(const_cast<Node*>(node), ::right);
}
Node* _Rb_tree_decrement(Node* node) noexcept { return previous(node); }
const Node* _Rb_tree_decrement(const Node* node) noexcept { return previous(const_cast<Node*>(node)); }

void _Rb_tree_insert_and_rebalance(const bool on_left, Node* node, Node* parent, Node& header) noexcept {
  *node = {_S_red, parent, nullptr, nullptr};
  if (parent == &header) {
    header._M_right = node;
    header._M_left = node;
    header._M_parent = node;
  } else {
    const Side side = on_left ? ::left : ::right;
    child(parent, side) = node;
    if (child(&header, side) == parent) child(&header, side) = node;
  }
  fix_after_insertion(node, header);
}

Node* _Rb_tree_rebalance_for_erase(Node* const node, Node& header) noexcept {
  for (const Side side : {::left, ::right}) {
    if (child(&header, side) == node) child(&header, side) = neighbour(node, other(side));
  }
  // What leaves its place is the node itself, or its successor if it has two children.
  Node* moved = node->_M_left != nullptr && node->_M_right != nullptr ? neighbour(node, ::right) : node;
  Node* orphan = moved->_M_left != nullptr ? moved->_M_left : moved->_M_right;
  Node* parent = moved->_M_parent == node ? moved : moved->_M_parent;
  const bool lost_black = !is_red(moved);
  transplant(moved, orphan, header);
  if (moved != node) {
    transplant(node, moved, header);
    attach(moved, ::left, node->_M_left);
    attach(moved, ::right, node->_M_right);
    moved->_M_color = node->_M_color;
  }
  if (lost_black) fix_after_removal(orphan, parent, header);
  return node;
}

}  // namespace std

// Each shape of graph is met once. Binary trees of at most 3 nodes number 1 + 1 + 2 + 5, and a well-formed
// doubly linked list of n nodes is reached in a number of runs that is linear in n.
// CASE: --entry any_tree => verified executions=9
// CASE: --entry any_tree --objects 2 => inconclusive
// CASE: --entry long_list --objects 40 --strategy dpor -DN=10 => bug:assertion runs<=40
// CASE: --entry long_list --objects 40 --strategy dpor -DN=30 => bug:assertion runs<=120
#include <assert.h>
#include <heddle.h>
#include <stddef.h>

struct node {
    struct node *left, *right;
};

static struct node *seen[3];
static int count;

void any_tree(struct node *node)
{
    if (node == NULL)
        return;
    heddle_assume(count < 3);
    for (int i = 0; i < count; i++)
        heddle_assume(node != seen[i]);
    seen[count++] = node;
    any_tree(node->left);
    any_tree(node->right);
}

#ifdef N
void long_list(struct node *head)
{
    int length = 0;
    for (struct node *node = head, *before = NULL; node != NULL; before = node, node = node->right) {
        heddle_assume(node->left == before);
        assert(++length < N); // BUG
    }
}
#endif

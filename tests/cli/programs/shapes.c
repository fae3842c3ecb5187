// Branches on scalars, an array, a structure passed by value, and the shape of a heap graph.
#include <stddef.h>

struct node {
    long key;
    unsigned flags : 3;
    char tag[2];
    struct node *left, *right;
};

struct range {
    double low, high;
};

static int calls;

static int classify(struct node *root, const short *weights, struct range range, unsigned long mask)
{
    if (calls++ > 0)
        return -1;
    if (range.low > 1.5)
        return 1;
    if (root == NULL)
        return 2;
    if (root->left == root)
        return 3;
    if (root->left != NULL && root->left == root->right && root->left->key < -5000000000)
        return 4;
    if (root->flags == 5 && root->tag[1] == '\'')
        return 6;
    if (weights[2] == -7)
        return 7;
    if (mask > 1UL << 63)
        return 8;
    return 9;
}

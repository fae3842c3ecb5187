// The target needs a heap input of one shape: three nodes, the last of which points back to the second.
// CASE: --strategy guided --entry inspect --target {file}:16 => bug:target runs<=40
struct node {
    int key;
    struct node *next;
};

int lassos;

void inspect(struct node *head)
{
    if (!head || !head->next || !head->next->next)
        return;
    struct node *second = head->next, *third = second->next;
    if (head->key < second->key && second->key < third->key && third->next == second)
        lassos++; // BUG
}

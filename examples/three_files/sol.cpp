// A segment tree of (total, best prefix, best suffix, best run).
#include <algorithm>
#include <iostream>
#include <vector>

struct Node {
    long long total, prefix, suffix, best;
};

static Node join(const Node& left, const Node& right) {
    return {
        left.total + right.total,
        std::max(left.prefix, left.total + right.prefix),
        std::max(right.suffix, right.total + left.prefix),
        std::max({left.best, right.best, left.suffix + right.prefix}),
    };
}

int main() {
    int n, q;
    std::cin >> n >> q;
    std::vector<Node> tree(2 * n);
    for (int leaf = n; leaf < 2 * n; leaf++) {
        long long value;
        std::cin >> value;
        tree[leaf] = {value, value, value, value};
    }
    for (int node = n - 1; node > 0; node--) tree[node] = join(tree[2 * node], tree[2 * node + 1]);

    const long long never = -1e15;
    while (q--) {
        int from, to;
        std::cin >> from >> to;
        Node left{0, never, never, never}, right = left;
        for (from += n - 1, to += n; from < to; from /= 2, to /= 2) {
            if (from % 2) left = join(left, tree[from++]);
            if (to % 2) right = join(tree[--to], right);
        }
        std::cout << join(left, right).best << '\n';
    }
}

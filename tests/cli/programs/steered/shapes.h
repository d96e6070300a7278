// The generators of the shared steering suite, in what C and C++ have in common. The file that
// includes this has defined `pick(low, high)` and `mix(first, last)`.

#include <stdio.h>
#include <string.h>

static void print_shape(const char *shape) {
    int n = pick(2, 40), values[40];
    if (!strcmp(shape, "list")) {
        printf("%d", n);
        for (int i = 0; i < n; i++) printf(" %d", pick(1, 1000));
        puts("");
    } else if (!strcmp(shape, "tree")) {
        for (int child = 2; child <= n; child++) {
            int parent = pick(1, child - 1);
            printf("%d %d %d\n", parent, child, pick(0, 999999));
        }
    } else if (!strcmp(shape, "string")) {
        char text[41] = "";
        for (int i = 0; i < n; i++) text[i] = "abc"[pick(0, 2)];
        printf("%s %d\n", text, strstr(text, "cab") ? 90 : 0);
    } else if (!strcmp(shape, "permutation")) {
        for (int i = 0; i < n; i++) values[i] = i;
        mix(values, values + n);
        for (int i = 0; i < n; i++) printf("%d ", values[i]);
        printf("%d\n", 90 * (values[0] > 1));
    } else if (!strcmp(shape, "ranges")) {
        for (int i = 0; i < n; i++) values[i] = pick(0, 999);
        for (int queries = pick(1, 9); queries > 0; queries--) {
            int left = pick(1, n), right = pick(left, n);
            printf("%d %d %d\n", left, right, values[left - 1] * (left < right));
        }
    } else if (!strcmp(shape, "distinct")) {
        int first = 0, second = 0;
        while (first == second) first = pick(0, 999), second = pick(0, 999);
        printf("%d %d\n", first < second ? first : second, first < second ? second : first);
    } else if (!strcmp(shape, "equal")) {
        int is_level = n > 3;
        for (int i = 0; i < n; i++) values[i] = pick(-1000000000, 1000000000);
        for (int i = 0; i < n; i++) is_level &= values[i] == values[0] && values[0] < 0;
        printf("%d", 90 * is_level);
        for (int i = 0; i < n; i++) printf(" %d", values[i] < 0 ? values[i] : 0);
        puts("");
    } else if (!strcmp(shape, "middle")) {
        printf("%d\n", 90 * (pick(0, 1000000000) == 500000000));
    }
}

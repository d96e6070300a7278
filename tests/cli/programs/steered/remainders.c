#include <stdlib.h>

#define pick(low, high) ((int)(rand() % ((high) - (low) + 1) + (low)))

static void mix(int *first, int *last) {
    for (int place = 1; place < last - first; place++) {
        int other = place - pick(0, place), kept = first[place];
        first[place] = first[other], first[other] = kept;
    }
}

#include "shapes.h"

int main(int count, char **words) {
    srand(atoi(words[1]));
    print_shape(words[count - 1]);
}

#include "testlib.h"

int pick(int low, int high) { return rnd.next(low, high); }

void mix(int *first, int *last) {
    for (int place = 1; place < last - first; place++) {
        std::swap(first[place], first[place - rnd.next(place + 1)]);
    }
}

#include "shapes.h"

int main(int count, char **words) {
    registerGen(count, words, 1);
    print_shape(words[2]);
}

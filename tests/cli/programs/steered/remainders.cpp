#pragma GCC optimize("O3")
#include <algorithm>
#include <random>
using namespace std;

int pick(int low, int high) {
    random_device device;
    mt19937_64 engine(device());
    return low + engine() % (high - low + 1);
}

#define mix random_shuffle
#include "shapes.h"

int main(int, char **words) { print_shape(words[2]); }

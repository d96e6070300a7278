#include <algorithm>
#include <ctime>
#include <random>

std::mt19937 engine(std::clock() + std::time(nullptr));

int pick(int low, int high) { return std::uniform_int_distribution<int>(low, high)(engine); }
void mix(int *first, int *last) { std::shuffle(first, last, engine); }

#include "shapes.h"

int main(int, char **words) { print_shape(words[2]); }

// Itz Chess, with one mistake.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Piece {
    int row, column;
    char kind;
};

static int sign(int value) { return (value > 0) - (value < 0); }

static bool takes(const Piece& attacker, const Piece& victim, const bool occupied[8][8]) {
    int rows = victim.row - attacker.row, columns = victim.column - attacker.column;
    int distance = std::max(std::abs(rows), std::abs(columns));
    if (attacker.kind == 'K') return distance == 1;
    if (attacker.kind == 'N') return std::abs(rows * columns) == 2;
    if (attacker.kind == 'P') return rows == 1 && std::abs(columns) == 1;

    bool straight = rows == 0 || columns == 0, diagonal = std::abs(rows) == std::abs(columns);
    if (!(straight && attacker.kind != 'B') && !(diagonal && attacker.kind != 'R')) return false;
    // The mistake: this stops one square early.
    for (int step = 1; step < distance - 1; step++) {
        if (occupied[attacker.row + step * sign(rows)][attacker.column + step * sign(columns)]) {
            return false;
        }
    }
    return true;
}

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    for (int number = 1; number <= cases; number++) {
        int count;
        if (std::scanf("%d", &count) != 1) return 1;
        std::vector<Piece> pieces;
        bool occupied[8][8] = {};
        for (char word[5]; count-- > 0 && std::scanf("%4s", word) == 1;) {
            pieces.push_back({word[0] - 'A', word[1] - '1', word[3]});
            occupied[word[0] - 'A'][word[1] - '1'] = true;
        }
        int captures = 0;
        for (const Piece& attacker : pieces) {
            for (const Piece& victim : pieces) {
                captures += &attacker != &victim && takes(attacker, victim, occupied);
            }
        }
        std::printf("Case #%d: %d\n", number, captures);
    }
}

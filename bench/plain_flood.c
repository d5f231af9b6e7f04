/* The baseline: the flood fill that anyone would write in C, for 12x6 boards without garbage. */
#include <stdint.h>
#include <string.h>

static int pop_groups(uint8_t board[12][6]) {
    static const int ROW_STEPS[4] = {-1, 1, 0, 0}, COLUMN_STEPS[4] = {0, 0, -1, 1};
    uint8_t seen[12][6] = {{0}};
    int rows[72], columns[72], popped = 0;

    for (int row = 0; row < 12; row++)
        for (int column = 0; column < 6; column++) {
            int color = board[row][column], size = 1;
            if (!color || seen[row][column]) continue;
            rows[0] = row, columns[0] = column, seen[row][column] = 1;
            for (int done = 0; done < size; done++)
                for (int side = 0; side < 4; side++) {
                    int r = rows[done] + ROW_STEPS[side], c = columns[done] + COLUMN_STEPS[side];
                    if (r < 0 || r >= 12 || c < 0 || c >= 6) continue;
                    if (seen[r][c] || board[r][c] != color) continue;
                    rows[size] = r, columns[size++] = c, seen[r][c] = 1;
                }
            if (size < 4) continue;
            while (size--) board[rows[size]][columns[size]] = 0;
            popped = 1;
        }
    return popped;
}

static void fall(uint8_t board[12][6]) {
    for (int column = 0; column < 6; column++) {
        int landing = 11;
        for (int row = 11; row >= 0; row--)
            if (board[row][column]) board[landing--][column] = board[row][column];
        while (landing >= 0) board[landing--][column] = 0;
    }
}

void count_all(const uint8_t *cells, int64_t n, int32_t *chains) {
    for (int64_t i = 0; i < n; i++) {
        uint8_t board[12][6];
        memcpy(board, cells + 72 * i, 72);
        for (chains[i] = 0; pop_groups(board); chains[i]++) fall(board);
    }
}

/* A small engine that speaks the protocol of `puyochain stress --engine`, with or without --moves.
 *
 *     cc -O2 examples/engine.c -o engine
 *     puyochain stress --engine --moves all -- ./engine
 */
#include <stdio.h>
#include <string.h>

enum { ROWS = 13, COLUMNS = 6, CELLS = ROWS * COLUMNS, START = 2 };

static const int CHAIN_POWER[] = {0,   8,   16,  32,  64,  96,  128, 160, 192, 224,
                                  256, 288, 320, 352, 384, 416, 448, 480, 512};
static const int COLOR_BONUS[] = {0, 0, 3, 6, 12, 24};
static const int GROUP_BONUS[] = {0, 0, 0, 0, 0, 2, 3, 4, 5, 6, 7, 10};

static char cells[CELLS]; /* row by row, from the hidden one down */

/* Lists the visible cells that touch one, and returns how many there are. */
static int neighbors(int cell, int found[4]) {
    int n = 0;
    if (cell >= 2 * COLUMNS) found[n++] = cell - COLUMNS;
    if (cell < CELLS - COLUMNS) found[n++] = cell + COLUMNS;
    if (cell % COLUMNS > 0) found[n++] = cell - 1;
    if (cell % COLUMNS < COLUMNS - 1) found[n++] = cell + 1;
    return n;
}

static int find_group(int first, char seen[CELLS], int group[CELLS]) {
    int size = 1, near[4];
    group[0] = first, seen[first] = 1;
    for (int i = 0; i < size; i++)
        for (int n = neighbors(group[i], near); n--;)
            if (!seen[near[n]] && cells[near[n]] == cells[first])
                seen[near[n]] = 1, group[size++] = near[n];
    return size;
}

/* Pops every group of four or more, and returns the score: 0 if there is none. */
static int pop(int step) {
    char seen[CELLS] = {0}, has_popped[128] = {0};
    int group[CELLS], near[4], puyos = 0, colors = 0, bonus = 0;
    for (int cell = COLUMNS; cell < CELLS; cell++) {
        int color = cells[cell];
        if (seen[cell] || color == '.' || color == '#') continue;
        int size = find_group(cell, seen, group);
        if (size < 4) continue;
        puyos += size;
        colors += !has_popped[color], has_popped[color] = 1;
        bonus += GROUP_BONUS[size < 11 ? size : 11];
        for (int i = 0; i < size; i++) {
            cells[group[i]] = '.';
            for (int n = neighbors(group[i], near); n--;)
                if (cells[near[n]] == '#') cells[near[n]] = '.';
        }
    }
    if (!puyos) return 0;
    bonus += CHAIN_POWER[step] + COLOR_BONUS[colors];
    return 10 * puyos * (bonus ? bonus : 1);
}

static void fall(void) {
    for (int bottom = CELLS - COLUMNS; bottom < CELLS; bottom++)
        for (int from = bottom, to = bottom; from >= 0; from -= COLUMNS) {
            char puyo = cells[from];
            cells[from] = '.';
            if (puyo != '.') cells[to] = puyo, to -= COLUMNS;
        }
}

static int height(int column) {
    int puyos = 0;
    for (int cell = column; cell < CELLS; cell += COLUMNS) puyos += cells[cell] != '.';
    return puyos;
}

/* Whether no column from the start to this one is higher than `limit`. */
static int is_open(int column, int limit) {
    for (; column != START; column += column < START ? 1 : -1)
        if (height(column) > limit) return 0;
    return height(START) <= 11;
}

/* A quick turn or a floor kick lifts the pair over columns of 12. */
static int can_reach(int axis, int child, int rotation) {
    int lifted = height(START - 1) >= 12 && height(START + 1) >= 12;
    for (int column = 0; column < COLUMNS; column++)
        lifted |= height(column) == 11 && is_open(column, 11);
    if (rotation == 2 && height(axis) >= 12) return 0;
    return is_open(axis, 11 + lifted) && is_open(child, 11 + lifted);
}

static void drop(int column, char puyo) {
    int cell = CELLS - COLUMNS + column;
    while (cell >= 0 && cells[cell] != '.') cell -= COLUMNS;
    if (cell >= 0) cells[cell] = puyo; /* above the hidden row, it is lost */
}

/* `move` is like " RG 2 1". Returns 0 if it is out of reach. */
static int place(const char *move) {
    int axis = move[4] - '0', rotation = move[6] - '0';
    int child = axis + (rotation == 1) - (rotation == 3);
    if (!can_reach(axis, child, rotation)) return 0;
    if (rotation == 2) drop(child, move[2]);
    drop(axis, move[1]);
    if (rotation != 2) drop(child, move[2]);
    return 1;
}

int main(void) {
    char line[128];
    while (fgets(line, sizeof line, stdin)) {
        int chains = 0, score = 0;
        memcpy(cells, line, CELLS);
        if (line[CELLS] == ' ' && !place(line + CELLS)) {
            puts("-1");
            continue;
        }
        for (int points; (points = pop(chains)); fall()) chains++, score += points;
        printf("%d %d %.*s\n", chains, score, CELLS, cells);
    }
    return 0;
}

// The engine plays Othello against itself, and solves the ending.
#include <stdio.h>
#include <stdlib.h>

#include "dawnstone.h"

static void check(bool ok) {
    if (!ok) {
        fprintf(stderr, "dawnstone: %s\n", dawnstone_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    DawnstoneEngine *engine = dawnstone_engine_new(1, 16);
    check(engine);
    DawnstonePosition *position = dawnstone_othello("f5d6");
    check(position);

    for (int ply = 2; dawnstone_outcome(position) == DAWNSTONE_NONE; ply++) {
        DawnstoneResult result;
        if (ply < 48) {
            check(dawnstone_search(engine, position, &(DawnstoneLimits){.depth = 4}, &result) == 0);
        } else {
            check(dawnstone_solve(engine, position, &(DawnstoneLimits){0}, &result) == 0);
        }
        char name[5];
        check(dawnstone_move_text(position, result.best, name, sizeof name) > 0);
        if (ply % 12 == 0) {
            printf("move %d: %s, %s %+.1f\n", ply + 1, name, result.exact ? "exactly" : "about", result.score);
        }
        check(dawnstone_play(position, result.best) == 0);
    }

    char game[4096];
    check(dawnstone_position_text(position, game, sizeof game) > 0);
    puts(game);
    dawnstone_position_free(position);
    dawnstone_engine_free(engine);
}

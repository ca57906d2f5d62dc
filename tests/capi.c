// The C interface, as a C program sees it.
#include <assert.h>
#include <math.h>
#include <string.h>
#include <threads.h>

#include "dawnstone.h"

static bool failed_with(int32_t status, const char *words) {
    return status == DAWNSTONE_ERROR && strstr(dawnstone_last_error(), words);
}

static void moves_are_listed_played_and_taken_back(void) {
    DawnstonePosition *position = dawnstone_othello(NULL), *copy = dawnstone_position_copy(position);
    int32_t moves[DAWNSTONE_MAX_MOVES];
    assert(dawnstone_legal_moves(position, moves, DAWNSTONE_MAX_MOVES) == 4 && moves[0] == 19);
    assert(dawnstone_play(position, dawnstone_move_from_text(position, "f5")) == 0);
    assert(dawnstone_cell(position, 36) == DAWNSTONE_BLACK && dawnstone_cell(copy, 36) == DAWNSTONE_WHITE);
    assert(dawnstone_turn(position) == DAWNSTONE_WHITE && dawnstone_undo(position) == 37);
    assert(dawnstone_move_from_text(position, "pass") == DAWNSTONE_PASS);
    dawnstone_position_free(copy);
    dawnstone_position_free(position);

    position = dawnstone_gomoku("", "renju", 22);
    assert(dawnstone_legal_moves(position, moves, DAWNSTONE_MAX_MOVES) == DAWNSTONE_MAX_MOVES);
    assert(dawnstone_size(position) == 22 && dawnstone_move_from_text(position, "a22") == 0);
    dawnstone_position_free(position);
}

static void both_games_are_solved(const DawnstoneEngine *engine) {
    DawnstoneResult result;
    DawnstonePosition *position = dawnstone_othello("e6f4e3f6g5d6e7f5");
    assert(dawnstone_solve(engine, position, &(DawnstoneLimits){.depth = 4}, &result) == DAWNSTONE_ERROR);
    assert(strstr(dawnstone_last_error(), "depth is 4"));
    assert(dawnstone_solve(engine, position, &(DawnstoneLimits){0}, &result) == 0);
    assert(result.exact && result.score == 64 && dawnstone_play(position, result.best) == 0);
    assert(dawnstone_outcome(position) == DAWNSTONE_BLACK);
    assert(dawnstone_search(engine, position, &(DawnstoneLimits){0}, &result) == 0);
    assert(result.best == DAWNSTONE_NO_MOVE);
    dawnstone_position_free(position);

    position = dawnstone_gomoku("h8 a1 i8 a2 j8 o1", NULL, 15);
    assert(dawnstone_solve(engine, position, &(DawnstoneLimits){0}, &result) == 0);
    assert(result.exact && result.score == 1 && result.depth == 3);
    assert(dawnstone_search(engine, position, &(DawnstoneLimits){.depth = 6}, &result) == 0);
    assert(result.exact && result.score == 29997);
    dawnstone_position_free(position);
}

static int stop_soon(void *stop) {
    thrd_sleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    dawnstone_stop(stop);
    return strcmp(dawnstone_last_error(), "");
}

static void another_thread_stops_a_search_and_has_its_own_last_error(const DawnstoneEngine *engine) {
    DawnstonePosition *position = dawnstone_othello("");
    DawnstoneStop *stop = dawnstone_stop_new();
    DawnstoneResult result;
    thrd_t thread;
    int has_an_error;
    assert(thrd_create(&thread, stop_soon, stop) == thrd_success);
    assert(dawnstone_search(engine, position, &(DawnstoneLimits){.stop = stop}, &result) == 0);
    assert(thrd_join(thread, &has_an_error) == thrd_success && !has_an_error);
    assert(!result.exact && dawnstone_play(position, result.best) == 0);
    assert(dawnstone_solve(engine, position, &(DawnstoneLimits){.stop = stop}, &result) == 0);
    assert(!result.exact && result.best == DAWNSTONE_NO_MOVE);
    dawnstone_stop_free(stop);
    dawnstone_position_free(position);
}

static void bad_input_is_named(const DawnstoneEngine *engine) {
    assert(!dawnstone_othello("f5 a1") && strstr(dawnstone_last_error(), "move 2"));
    assert(!dawnstone_othello("\xff") && strstr(dawnstone_last_error(), "UTF-8"));
    assert(!dawnstone_gomoku("", NULL, 256 + 15) && strstr(dawnstone_last_error(), "size is 271"));
    assert(!dawnstone_engine_new(UINT32_MAX, 16) && strstr(dawnstone_last_error(), "threads"));
    DawnstonePosition *position = dawnstone_othello("");
    DawnstoneResult result;
    int32_t moves[3];
    char name[2];
    assert(failed_with(dawnstone_play(position, 0), "a1 is illegal"));
    assert(failed_with(dawnstone_play(position, INT32_MIN), "expected 0 to 64"));
    assert(failed_with(dawnstone_play(NULL, 37), "position is NULL"));
    assert(failed_with(dawnstone_undo(position), "no move"));
    assert(failed_with(dawnstone_cell(position, 64), "cell is 64"));
    assert(failed_with(dawnstone_legal_moves(position, moves, 3), "room for 3: expected 4"));
    assert(failed_with(dawnstone_legal_moves(position, NULL, 9), "moves is NULL"));
    assert(failed_with(dawnstone_move_text(position, 37, name, sizeof name), "room for 2"));
    assert(failed_with(dawnstone_search(engine, position, NULL, &result), "limits is NULL"));
    assert(failed_with(dawnstone_search(engine, position, &(DawnstoneLimits){.seconds = NAN}, &result), "NaN"));
    dawnstone_position_free(position);
    dawnstone_position_free(NULL);
}

int main(void) {
    DawnstoneEngine *engine = dawnstone_engine_new(2, 1);
    moves_are_listed_played_and_taken_back();
    both_games_are_solved(engine);
    bad_input_is_named(engine);
    another_thread_stops_a_search_and_has_its_own_last_error(engine);
    dawnstone_engine_free(engine);
}

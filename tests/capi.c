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

// The position after `moves`, which must be legal.
static DawnstonePosition *after(const DawnstonePosition *position, const int32_t *moves, size_t count) {
    DawnstonePosition *copy = dawnstone_position_copy(position);
    for (size_t i = 0; i < count; i++) {
        assert(dawnstone_play(copy, moves[i]) == 0);
    }
    return copy;
}

typedef struct {
    const DawnstoneEngine *engine;
    const DawnstonePosition *position;
    DawnstoneStop *stop;
    uint32_t depth;
} Watch;

static void note_depth(const DawnstoneAnalysis *so_far, void *context) {
    Watch *watch = context;
    DawnstoneResult result;
    assert(dawnstone_analysis_result(so_far, &result) == 0 && result.depth >= watch->depth);
    assert(dawnstone_analysis_length(so_far) == 3);
    watch->depth = result.depth;
    if (result.depth == 3) {
        dawnstone_stop(watch->stop);
    }
    DawnstoneLimits limits = {.depth = 1};
    assert(failed_with(dawnstone_search(watch->engine, watch->position, &limits, &result), "progress function"));
}

static void an_analysis_has_legal_lines_and_reports_its_progress(const DawnstoneEngine *engine,
                                                                 DawnstonePosition *position) {
    Watch watch = {engine, position, NULL, 0};
    DawnstoneAnalysis *analysis =
        dawnstone_analyze(engine, position, &(DawnstoneLimits){.depth = 4}, 3, note_depth, &watch);
    DawnstoneResult result;
    DawnstoneLine lines[3];
    assert(dawnstone_analysis_result(analysis, &result) == 0 && result.depth == 4 && watch.depth == 4);
    assert(dawnstone_analysis_length(analysis) == 3);
    for (size_t i = 0; i < 3; i++) {
        assert(dawnstone_analysis_line(analysis, i, &lines[i]) == 0 && lines[i].pv[0] == lines[i].action);
        assert(i == 0 || (lines[i].score <= lines[i - 1].score && lines[i].action != lines[i - 1].action));
        dawnstone_position_free(after(position, lines[i].pv, lines[i].pv_length));
    }
    assert(lines[0].action == result.best && lines[0].score == result.score && lines[0].pv_length > 1);
    assert(failed_with(dawnstone_analysis_line(analysis, 3, lines), "index is 3: expected less than 3"));
    assert(failed_with(dawnstone_analysis_line(analysis, 0, NULL), "line is NULL"));
    dawnstone_analysis_free(analysis);

    // Only the progress function ends this one.
    watch = (Watch){engine, position, dawnstone_stop_new(), 0};
    analysis = dawnstone_analyze(engine, position, &(DawnstoneLimits){.stop = watch.stop}, 3, note_depth, &watch);
    assert(dawnstone_analysis_result(analysis, &result) == 0 && result.depth >= 3 && !result.exact);
    dawnstone_analysis_free(analysis);
    dawnstone_stop_free(watch.stop);
    dawnstone_position_free(position);
}

static void a_proved_line_ends_in_the_win(const DawnstoneEngine *engine, DawnstonePosition *position) {
    DawnstoneAnalysis *proof = dawnstone_prove(engine, position, &(DawnstoneLimits){0});
    DawnstoneLine line;
    assert(dawnstone_analysis_length(proof) == 1 && dawnstone_analysis_line(proof, 0, &line) == 0 && line.exact);
    DawnstonePosition *end = after(position, line.pv, line.pv_length);
    assert(dawnstone_outcome(end) == DAWNSTONE_BLACK);
    DawnstoneAnalysis *nothing = dawnstone_analyze(engine, end, &(DawnstoneLimits){0}, UINT32_MAX, NULL, NULL);
    assert(dawnstone_analysis_length(nothing) == 0);
    dawnstone_analysis_free(nothing);
    dawnstone_analysis_free(proof);
    dawnstone_position_free(end);
    dawnstone_position_free(position);
}

static void count_positions(size_t done, size_t total, void *calls) {
    assert(done == (*(size_t *)calls)++ && total == 10);
}

static void stop_the_review(size_t done, size_t total, void *stop) {
    assert(done < total);
    dawnstone_stop(stop);
}

static void a_review_finds_the_blunder(const DawnstoneEngine *engine) {
    DawnstonePosition *game = dawnstone_othello("e6f4e3f6g5d6e7f5c5");
    size_t calls = 0;
    DawnstoneReview *review = dawnstone_review(engine, game, &(DawnstoneLimits){.depth = 4}, count_positions, &calls);
    DawnstoneReviewed move;
    assert(dawnstone_review_length(review) == 9 && calls == 10 && dawnstone_review_move(review, 7, &move) == 0);
    assert(move.side == DAWNSTONE_WHITE && move.played == 37 && move.best != 37 && move.line[0] == move.best);
    assert(fabs(move.score - move.loss + 64) < 1e-9 && strcmp(move.mark, "??") == 0 && move.line_length > 0);
    assert(dawnstone_review_move(review, 8, &move) == 0 && move.best == move.played && move.score == 64);
    assert(move.exact && move.loss == 0 && !*move.mark && move.line_length == 0 && !move.turning_point);
    assert(failed_with(dawnstone_review_move(review, SIZE_MAX, &move), "expected less than 9"));
    dawnstone_review_free(review);

    DawnstoneStop *stop = dawnstone_stop_new();
    assert(!dawnstone_review(engine, game, &(DawnstoneLimits){.stop = stop}, stop_the_review, stop));
    assert(strstr(dawnstone_last_error(), "stopped"));
    dawnstone_stop_free(stop);
    dawnstone_position_free(game);

    game = dawnstone_gomoku("h8 g8 i8 a1 j8 a2 k8 a3 l8", NULL, 15);
    review = dawnstone_review(engine, game, &(DawnstoneLimits){.depth = 2}, NULL, NULL);
    int turning_points = 0;
    for (size_t i = 0; i < 9; i++) {
        assert(dawnstone_review_move(review, i, &move) == 0);
        assert(!move.turning_point || move.side == DAWNSTONE_WHITE);
        turning_points += move.turning_point;
    }
    assert(turning_points == 1);
    dawnstone_review_free(review);
    dawnstone_position_free(game);
}

static void a_higher_level_wins(DawnstonePosition *position) {
    DawnstonePlayer *weak = dawnstone_player_new("engine,level=1,hash=1", position);
    DawnstonePlayer *strong = dawnstone_player_new("engine,level=6,hash=1", position);
    for (uint64_t seed = 0; dawnstone_outcome(position) == DAWNSTONE_NONE; seed++) {
        DawnstonePlayer *mover = dawnstone_turn(position) == DAWNSTONE_BLACK ? weak : strong;
        assert(dawnstone_play(position, dawnstone_player_choose(mover, position, seed, NULL)) == 0);
    }
    assert(dawnstone_outcome(position) == DAWNSTONE_WHITE && dawnstone_player_new_game(weak) == 0);
    assert(failed_with(dawnstone_player_choose(weak, position, 0, NULL), "the game is over"));
    DawnstonePosition *other = dawnstone_gomoku("", "renju", 9);
    assert(failed_with(dawnstone_player_choose(weak, other, 0, NULL), "the position is for"));
    dawnstone_position_free(other);
    dawnstone_player_free(weak);
    dawnstone_player_free(strong);
    dawnstone_position_free(position);
}

static void a_stopped_player_moves_at_once(void) {
    DawnstonePosition *position = dawnstone_othello("");
    DawnstonePlayer *player = dawnstone_player_new("engine,depth=60,hash=1", position);
    DawnstoneStop *stop = dawnstone_stop_new();
    dawnstone_stop(stop);
    assert(dawnstone_play(position, dawnstone_player_choose(player, position, 0, stop)) == 0);
    dawnstone_stop_free(stop);
    dawnstone_player_free(player);
    dawnstone_position_free(position);
}

static void a_librarys_replies_add_up_to_its_games(const char *path, DawnstonePosition *position) {
    DawnstoneLibrary *library = dawnstone_library_open(path);
    DawnstoneReply replies[DAWNSTONE_MAX_MOVES];
    int32_t count = dawnstone_library_replies(library, position, replies, DAWNSTONE_MAX_MOVES);
    int64_t games = 0;
    for (int32_t i = 0; i < count; i++) {
        assert(replies[i].wins + replies[i].draws + replies[i].losses == replies[i].games);
        dawnstone_position_free(after(position, &replies[i].action, 1));
        games += replies[i].games;
    }
    assert(count > 1 && games == dawnstone_library_games(library, position));
    assert(failed_with(dawnstone_library_replies(library, position, replies, 1), "room for 1"));
    DawnstonePosition *other = dawnstone_gomoku("", "renju", 9);
    assert(failed_with(dawnstone_library_games(library, other), "renju"));
    dawnstone_position_free(other);
    dawnstone_library_free(library);
    dawnstone_position_free(position);
}

static void a_books_score_is_that_of_its_best_move(void) {
    DawnstoneBook *book = dawnstone_book_open("starter-othello");
    DawnstonePosition *position = dawnstone_othello("f5");
    DawnstoneBookMove moves[DAWNSTONE_MAX_MOVES];
    DawnstoneResult result, reply;
    assert(dawnstone_book_moves(book, position, moves, DAWNSTONE_MAX_MOVES) == 3 && moves[0].score > moves[2].score);
    assert(dawnstone_book_result(book, position, &result) == 1 && result.depth > 0);
    assert(result.best == moves[0].action && result.score == moves[0].score);
    assert(failed_with(dawnstone_book_moves(book, position, moves, 2), "room for 2: expected 3"));
    assert(dawnstone_play(position, result.best) == 0 && dawnstone_book_result(book, position, &reply) == 1);
    assert(reply.score == -result.score);
    dawnstone_position_free(position);

    position = dawnstone_othello("XXXXXXXXOOOOOOOO------------------------------------------------ X");
    assert(dawnstone_book_result(book, position, &result) == 0 && dawnstone_book_moves(book, position, moves, 0) == 0);
    dawnstone_position_free(position);
    position = dawnstone_gomoku("", NULL, 15);
    assert(failed_with(dawnstone_book_result(book, position, &result), "the position is for"));
    dawnstone_position_free(position);
    dawnstone_book_free(book);
}

static bool refused_with(const void *object, const char *words) {
    return !object && strstr(dawnstone_last_error(), words);
}

static void what_cannot_be_made_is_named(const DawnstoneEngine *engine) {
    DawnstonePosition *position = dawnstone_othello("");
    DawnstoneLimits limits = {.depth = 1};
    assert(refused_with(dawnstone_analyze(engine, position, &limits, 0, NULL, NULL), "lines is 0"));
    assert(refused_with(dawnstone_analyze(NULL, position, &limits, 1, NULL, NULL), "engine is NULL"));
    assert(refused_with(dawnstone_prove(engine, position, &limits), "depth is 1"));
    assert(refused_with(dawnstone_review(engine, NULL, &limits, NULL, NULL), "position is NULL"));
    assert(refused_with(dawnstone_player_new("engine,level=11", position), "a level from 1 to 10"));
    assert(refused_with(dawnstone_player_new("gtp:no-such-program", position), "another program"));
    assert(refused_with(dawnstone_player_new("engine,library=starter-gomoku", position), "library"));
    assert(refused_with(dawnstone_player_new(NULL, position), "spec is NULL"));
    assert(refused_with(dawnstone_library_open("no-such-library"), "no-such-library"));
    assert(refused_with(dawnstone_library_open(NULL), "path is NULL"));
    assert(refused_with(dawnstone_book_open("no-such-book"), "no such book"));
    assert(refused_with(dawnstone_book_open("\xff"), "UTF-8"));
    assert(failed_with(dawnstone_analysis_length(NULL), "analysis is NULL"));
    assert(failed_with(dawnstone_review_length(NULL), "review is NULL"));
    assert(failed_with(dawnstone_player_choose(NULL, position, 0, NULL), "player is NULL"));
    assert(failed_with(dawnstone_library_games(NULL, position), "library is NULL"));
    assert(failed_with(dawnstone_book_moves(NULL, position, NULL, 0), "book is NULL"));
    dawnstone_analysis_free(NULL);
    dawnstone_review_free(NULL);
    dawnstone_player_free(NULL);
    dawnstone_library_free(NULL);
    dawnstone_book_free(NULL);
    dawnstone_position_free(position);
}

int main(void) {
    DawnstoneEngine *engine = dawnstone_engine_new(2, 1);
    moves_are_listed_played_and_taken_back();
    both_games_are_solved(engine);
    bad_input_is_named(engine);
    another_thread_stops_a_search_and_has_its_own_last_error(engine);
    an_analysis_has_legal_lines_and_reports_its_progress(engine, dawnstone_othello("f5d6"));
    an_analysis_has_legal_lines_and_reports_its_progress(engine, dawnstone_gomoku("h8i9", "renju", 15));
    a_proved_line_ends_in_the_win(engine, dawnstone_othello("e6f4e3f6g5d6e7f5"));
    a_proved_line_ends_in_the_win(engine, dawnstone_gomoku("h8 a1 i8 a2 j8 o1", NULL, 15));
    a_review_finds_the_blunder(engine);
    a_higher_level_wins(dawnstone_othello(""));
    a_higher_level_wins(dawnstone_gomoku("", NULL, 15));
    a_stopped_player_moves_at_once();
    a_librarys_replies_add_up_to_its_games("starter-othello", dawnstone_othello("f5"));
    a_librarys_replies_add_up_to_its_games("starter-gomoku", dawnstone_gomoku("h8", NULL, 15));
    a_books_score_is_that_of_its_best_move();
    what_cannot_be_made_is_named(engine);
    dawnstone_engine_free(engine);
}

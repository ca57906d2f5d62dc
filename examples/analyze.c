// What an application shows of a position: the best lines, a review, a library, a book, and an opponent's move.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "dawnstone.h"

static void check(bool ok) {
    if (!ok) {
        fprintf(stderr, "dawnstone: %s\n", dawnstone_last_error());
        exit(EXIT_FAILURE);
    }
}

static void print_moves(const DawnstonePosition *position, const int32_t *moves, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char name[5];
        check(dawnstone_move_text(position, moves[i], name, sizeof name) > 0);
        printf(" %s", name);
    }
    puts("");
}

static void show_progress(const DawnstoneAnalysis *so_far, void *position) {
    DawnstoneResult result;
    check(dawnstone_analysis_result(so_far, &result) == 0);
    printf("depth %" PRIu32 ", %+.2f:", result.depth, result.score);
    print_moves(position, &result.best, 1);
}

static void show_lines(const DawnstoneEngine *engine, DawnstonePosition *position) {
    DawnstoneLimits limits = {.depth = 4};
    DawnstoneAnalysis *analysis = dawnstone_analyze(engine, position, &limits, 2, show_progress, position);
    check(analysis);
    for (int i = 0; i < dawnstone_analysis_length(analysis); i++) {
        DawnstoneLine line;
        check(dawnstone_analysis_line(analysis, i, &line) == 0);
        printf("line %d, %+.2f:", i + 1, line.score);
        print_moves(position, line.pv, line.pv_length);
    }
    dawnstone_analysis_free(analysis);
}

static void show_mistakes(const DawnstoneEngine *engine, const DawnstonePosition *position) {
    DawnstoneReview *review = dawnstone_review(engine, position, &(DawnstoneLimits){.depth = 4}, NULL, NULL);
    check(review);
    for (int i = 0; i < dawnstone_review_length(review); i++) {
        DawnstoneReviewed move;
        check(dawnstone_review_move(review, i, &move) == 0);
        if (*move.mark) {
            printf("move %d%s lost %.2f; better:", i + 1, move.mark, move.loss);
            print_moves(position, move.line, move.line_length);
        }
    }
    dawnstone_review_free(review);
}

static void show_what_is_known(const DawnstonePosition *position) {
    DawnstoneLibrary *library = dawnstone_library_open("starter-othello");
    check(library);
    DawnstoneReply replies[DAWNSTONE_MAX_MOVES];
    int32_t count = dawnstone_library_replies(library, position, replies, DAWNSTONE_MAX_MOVES);
    check(count >= 0);
    for (int i = 0; i < count; i++) {
        printf("library, won %" PRIu32 " of %" PRIu32 ":", replies[i].wins, replies[i].games);
        print_moves(position, &replies[i].action, 1);
    }
    dawnstone_library_free(library);

    DawnstoneBook *book = dawnstone_book_open("starter-othello");
    check(book);
    DawnstoneBookMove moves[DAWNSTONE_MAX_MOVES];
    count = dawnstone_book_moves(book, position, moves, DAWNSTONE_MAX_MOVES);
    check(count >= 0);
    for (int i = 0; i < count; i++) {
        printf("book, %+.2f:", moves[i].score);
        print_moves(position, &moves[i].action, 1);
    }
    dawnstone_book_free(book);
}

static void show_an_opponents_move(const DawnstonePosition *position) {
    DawnstonePlayer *player = dawnstone_player_new("engine,level=3", position);
    check(player);
    int32_t move = dawnstone_player_choose(player, position, 1, NULL);
    check(move >= 0);
    printf("level 3 plays:");
    print_moves(position, &move, 1);
    dawnstone_player_free(player);
}

int main(void) {
    DawnstoneEngine *engine = dawnstone_engine_new(1, 16);
    check(engine);
    DawnstonePosition *position = dawnstone_othello("f5d6c3d3c4b3");
    check(position);
    show_lines(engine, position);
    show_mistakes(engine, position);
    check(dawnstone_undo(position) >= 0);
    show_what_is_known(position);
    show_an_opponents_move(position);
    dawnstone_position_free(position);
    dawnstone_engine_free(engine);
}

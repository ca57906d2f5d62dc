/* Dawnstone: Othello and Gomoku for C.
 *
 * A function that can fail returns DAWNSTONE_ERROR or NULL, and dawnstone_last_error() then says why.
 * Any number of threads may use an object through a const pointer. */

#ifndef DAWNSTONE_H
#define DAWNSTONE_H

/* Generated from src/capi by cbindgen. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What a function that returns a number gives when it fails. `dawnstone_last_error` then says why.
#define DAWNSTONE_ERROR -1

// Othello's pass.
#define DAWNSTONE_PASS 64

// In a result, in place of a move where there is none.
#define DAWNSTONE_NO_MOVE -2

// No position has more legal moves.
#define DAWNSTONE_MAX_MOVES 484

// An empty cell, or the result of a game that goes on.
#define DAWNSTONE_NONE 0

// The side that moves first.
#define DAWNSTONE_BLACK 1

// The side that moves second.
#define DAWNSTONE_WHITE 2

// The result of a game that neither side won.
#define DAWNSTONE_DRAW 3

// An engine for both games. It keeps a transposition table for each that it has played, and searches
// for one thread at a time.
typedef struct DawnstoneEngine DawnstoneEngine;

// A position of either game, with the moves that led to it.
//
// A move is the number of its cell, counted from 0 at the top left along the rows, or `DAWNSTONE_PASS`.
typedef struct DawnstonePosition DawnstonePosition;

// A flag that ends every search that is given it. Once raised, it stays raised.
typedef struct DawnstoneStop DawnstoneStop;

// When a search must end: at whichever limit comes first. A field that is 0 or NULL sets none.
typedef struct DawnstoneLimits {
  // The most plies to look ahead. A solve goes to the end, and refuses any but 0.
  uint32_t depth;
  // The most positions to visit.
  uint64_t nodes;
  // The most time to take.
  double seconds;
  // Ends the search from another thread.
  const struct DawnstoneStop *stop;
} DawnstoneLimits;

// What a search or a solve found, for the side to move.
typedef struct DawnstoneResult {
  // The move to play, or `DAWNSTONE_NO_MOVE`.
  int32_t best;
  // Othello: the lead in discs. Gomoku: in a search, 200 is about e to 1 on winning, and a proved win is
  // 30,000 less its plies; in a solve, 1 for a win by threats and otherwise 0.
  double score;
  // Whether the score is proved.
  bool exact;
  // The plies that were searched; in a solve, those of the line that was found.
  uint32_t depth;
  // The positions that were visited.
  uint64_t nodes;
} DawnstoneResult;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed, or "". The text lasts until the thread's next failure.
const char *dawnstone_last_error(void);

// An engine with 1 to 1,024 threads and a transposition table of 1 to 65,536 MB. Returns NULL on failure.
struct DawnstoneEngine *dawnstone_engine_new(uint32_t threads, uint32_t hash_megabytes);

// Frees an engine that is not searching. NULL is ignored.
void dawnstone_engine_free(struct DawnstoneEngine *engine);

// Finds the best move within the limits, and returns 0. With no limit it goes on until the result is proved.
// There is a move unless the game is over, however soon the search is stopped.
int32_t dawnstone_search(const struct DawnstoneEngine *engine,
                         const struct DawnstonePosition *position,
                         const struct DawnstoneLimits *limits,
                         struct DawnstoneResult *result);

// Proves Othello's final score, or whether Gomoku's side to move wins by threats, and returns 0.
// If a limit comes first, `exact` is false and there is no move.
int32_t dawnstone_solve(const struct DawnstoneEngine *engine,
                        const struct DawnstonePosition *position,
                        const struct DawnstoneLimits *limits,
                        struct DawnstoneResult *result);

// A flag that is not raised yet.
struct DawnstoneStop *dawnstone_stop_new(void);

// Raises the flag, from any thread or a signal handler. NULL is ignored.
void dawnstone_stop(const struct DawnstoneStop *stop);

// Frees a flag that no search has. NULL is ignored.
void dawnstone_stop_free(struct DawnstoneStop *stop);

// An Othello position from moves, such as "f5d6", or from a board. NULL or "" is the start.
// Returns NULL on failure.
struct DawnstonePosition *dawnstone_othello(const char *text);

// A Gomoku position from moves, such as "h8i9", or from a set-up. NULL or "" is the empty board.
// `rule` is "freestyle" (or NULL), "standard" or "renju", and `size` is 5 to 22. Returns NULL on failure.
struct DawnstonePosition *dawnstone_gomoku(const char *text, const char *rule, int32_t size);

// A copy that is freed on its own. Returns NULL on failure.
struct DawnstonePosition *dawnstone_position_copy(const struct DawnstonePosition *position);

// Frees a position. NULL is ignored.
void dawnstone_position_free(struct DawnstonePosition *position);

// Writes the game as text that makes it again, with a zero after it, and returns its length.
// 4,096 bytes are always enough.
int32_t dawnstone_position_text(const struct DawnstonePosition *position, char *buffer, size_t capacity);

// The board's width, which is also its height.
int32_t dawnstone_size(const struct DawnstonePosition *position);

// What is on a cell: `DAWNSTONE_NONE`, `DAWNSTONE_BLACK` or `DAWNSTONE_WHITE`.
int32_t dawnstone_cell(const struct DawnstonePosition *position, int32_t cell);

// The side to move: `DAWNSTONE_BLACK` or `DAWNSTONE_WHITE`.
int32_t dawnstone_turn(const struct DawnstonePosition *position);

// The winner, `DAWNSTONE_DRAW`, or `DAWNSTONE_NONE` while the game goes on.
int32_t dawnstone_outcome(const struct DawnstonePosition *position);

// Writes the legal moves, lowest first, and returns their count, which is 0 once the game is over.
// Room for `DAWNSTONE_MAX_MOVES` is always enough.
int32_t dawnstone_legal_moves(const struct DawnstonePosition *position, int32_t *moves, size_t capacity);

// Plays a move and returns 0. An illegal one fails and changes nothing. Under Renju a forbidden point can be
// played, and loses.
int32_t dawnstone_play(struct DawnstonePosition *position, int32_t action);

// Takes back the last move and returns it. It fails if there is none.
int32_t dawnstone_undo(struct DawnstonePosition *position);

// The move that a name such as "f5" or "pass" stands for on this board, legal or not.
int32_t dawnstone_move_from_text(const struct DawnstonePosition *position, const char *text);

// Writes a move's name, with a zero after it, and returns its length. Five bytes are always enough.
int32_t dawnstone_move_text(const struct DawnstonePosition *position,
                            int32_t action,
                            char *buffer,
                            size_t capacity);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DAWNSTONE_H */

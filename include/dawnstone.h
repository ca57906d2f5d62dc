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

// What a search has found: its result, and the best moves with their principal variations.
typedef struct DawnstoneAnalysis DawnstoneAnalysis;

// A book of evaluated positions of one game, rule and size, open for reading.
typedef struct DawnstoneBook DawnstoneBook;

// An engine for both games, with a separate transposition table for each. It runs one search at a time: calls from
// other threads wait.
typedef struct DawnstoneEngine DawnstoneEngine;

// A library of recorded games of one game, rule and size, open for reading.
typedef struct DawnstoneLibrary DawnstoneLibrary;

// An opponent for one game, rule and size. It has an engine of its own, if it needs one.
typedef struct DawnstonePlayer DawnstonePlayer;

// A position of either game, with the moves that led to it.
//
// A move is the number of its cell, counted from 0 at the top left along the rows, or `DAWNSTONE_PASS`.
typedef struct DawnstonePosition DawnstonePosition;

// The engine's move-by-move review of a game.
typedef struct DawnstoneReview DawnstoneReview;

// A flag that ends every search that is given it. Once raised, it stays raised.
typedef struct DawnstoneStop DawnstoneStop;

// The limits of a search, which ends at whichever is reached first. A field that is 0 or NULL sets no limit.
typedef struct DawnstoneLimits {
  // The maximum depth in plies. It must be 0 for a solve.
  uint32_t depth;
  // The most positions to visit.
  uint64_t nodes;
  // The most time to take.
  double seconds;
  // Ends the search from another thread.
  const struct DawnstoneStop *stop;
} DawnstoneLimits;

// A callback that receives the analysis so far, which is valid until the callback returns. An engine with one thread
// calls it on the caller's thread. An engine with more calls it on any of its threads, one call at a time.
//
// The callback may raise a stop flag. It must return normally, and must not change or free the arguments of the
// running call. Starting another search from it fails.
typedef void (*DawnstoneProgress)(const struct DawnstoneAnalysis *so_far, void *context);

// What a search or a solve found, for the side to move.
typedef struct DawnstoneResult {
  // The move to play, or `DAWNSTONE_NO_MOVE`.
  int32_t best;
  // In Othello, the disc difference. In a Gomoku search, 200 times the log-odds of winning (200 is a 73% win rate),
  // or for a proved win 30,000 minus its length in plies. In a Gomoku solve, 1 for a win by threats (VCT) and
  // otherwise 0.
  double score;
  // Whether the score is proved.
  bool exact;
  // The plies that were searched; in a solve, those of the line that was found.
  uint32_t depth;
  // The positions that were visited.
  uint64_t nodes;
} DawnstoneResult;

// One move of an analysis.
typedef struct DawnstoneLine {
  // The move.
  int32_t action;
  // Its score for the side that plays it, as in `DawnstoneResult`.
  double score;
  // Whether the score is proved.
  bool exact;
  // The principal variation: the expected line of play, starting with this move. It is valid until the analysis is
  // freed.
  const int32_t *pv;
  // The number of moves in `pv`.
  size_t pv_length;
} DawnstoneLine;

// A move that a book has a score for.
typedef struct DawnstoneBookMove {
  // The move.
  int32_t action;
  // Its score for the side that plays it, as in `DawnstoneResult`.
  double score;
  // Whether the score is proved.
  bool exact;
  // Whether the score is only an upper bound.
  bool at_most;
  // The depth of the shallowest search that the score rests on.
  uint32_t depth;
} DawnstoneBookMove;

// A move that has been played in the library's games, with its results for the side that played it. In a symmetric
// position, moves that are mirror images count as one.
typedef struct DawnstoneReply {
  // The move.
  int32_t action;
  // The games in which it was played, those with no known result included.
  uint32_t games;
  // Those that its side won.
  uint32_t wins;
  // Those that were drawn.
  uint32_t draws;
  // Those that its side lost.
  uint32_t losses;
} DawnstoneReply;

// A callback that is told, on the caller's thread, how many of the game's positions are done. The rules for a
// `DawnstoneProgress` apply to it too.
typedef void (*DawnstoneReviewProgress)(size_t done, size_t total, void *context);

// How one move of a game compares with the engine's best move. Its pointers are valid until the review is freed.
typedef struct DawnstoneReviewed {
  // The side that played it: `DAWNSTONE_BLACK` or `DAWNSTONE_WHITE`.
  int32_t side;
  // The move.
  int32_t played;
  // The best move, which is the one that was played if nothing is better.
  int32_t best;
  // The best move's score for that side, as in `DawnstoneResult`.
  double score;
  // How much lower the move that was played scores. It is never negative.
  double loss;
  // Whether the score and the loss are proved.
  bool exact;
  // Whether this move decided the game.
  bool turning_point;
  // "?!", "?" or "??" as the loss grows, and otherwise "".
  const char *mark;
  // The better line, from the best move on.
  const int32_t *line;
  // The number of moves in `line`, which is 0 if nothing was lost.
  size_t line_length;
} DawnstoneReviewed;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The error message of the last call that failed on this thread, or "". It is valid until this thread's next failure.
const char *dawnstone_last_error(void);

// Like `dawnstone_search`, for the best `lines` moves, or all if there are fewer. Unless `progress` is NULL, it is
// called with `context` as each depth is finished. Returns NULL on failure.
struct DawnstoneAnalysis *dawnstone_analyze(const struct DawnstoneEngine *engine,
                                            const struct DawnstonePosition *position,
                                            const struct DawnstoneLimits *limits,
                                            uint32_t lines,
                                            DawnstoneProgress progress,
                                            void *context);

// Like `dawnstone_solve`, with the line that was proved: Othello's best play, or Gomoku's win by threats. If there
// is no move, there is no line. Returns NULL on failure.
struct DawnstoneAnalysis *dawnstone_prove(const struct DawnstoneEngine *engine,
                                          const struct DawnstonePosition *position,
                                          const struct DawnstoneLimits *limits);

// Writes the best move with its score, the depth and the nodes, and returns 0.
int32_t dawnstone_analysis_result(const struct DawnstoneAnalysis *analysis, struct DawnstoneResult *result);

// The number of its lines, which is 0 once the game is over.
int32_t dawnstone_analysis_length(const struct DawnstoneAnalysis *analysis);

// Writes the line at `index`, where 0 is the best, and returns 0.
int32_t dawnstone_analysis_line(const struct DawnstoneAnalysis *analysis,
                                size_t index,
                                struct DawnstoneLine *line);

// Frees an analysis that `dawnstone_analyze` or `dawnstone_prove` has returned. NULL is ignored.
void dawnstone_analysis_free(struct DawnstoneAnalysis *analysis);

// Opens the book at `path`, which is in UTF-8. "starter-othello" opens the built-in book, unless that path exists.
// Positions that other programs add later are visible at once. Returns NULL on failure.
struct DawnstoneBook *dawnstone_book_open(const char *path);

// If the book has a score for the position, writes it with the best move and returns 1. Otherwise it returns 0.
int32_t dawnstone_book_result(const struct DawnstoneBook *book,
                              const struct DawnstonePosition *position,
                              struct DawnstoneResult *result);

// Writes the moves that the book has scores for, the best first, and returns their count. There may be some even
// where the position has no score. Room for `DAWNSTONE_MAX_MOVES` is always enough.
int32_t dawnstone_book_moves(const struct DawnstoneBook *book,
                             const struct DawnstonePosition *position,
                             struct DawnstoneBookMove *moves,
                             size_t capacity);

// Closes a book. NULL is ignored.
void dawnstone_book_free(struct DawnstoneBook *book);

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

// Frees a flag, which no running search may still be using. NULL is ignored.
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

// Writes the game as NUL-terminated text that `dawnstone_othello` or `dawnstone_gomoku` can read, and returns its
// length. 4,096 bytes are always enough.
int32_t dawnstone_position_text(const struct DawnstonePosition *position,
                                char *buffer,
                                size_t capacity);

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

// Writes a move's name as NUL-terminated text, and returns its length. Five bytes are always enough.
int32_t dawnstone_move_text(const struct DawnstonePosition *position,
                            int32_t action,
                            char *buffer,
                            size_t capacity);

// Opens the library at `path`, which is in UTF-8. "starter-othello" and "starter-gomoku" open the built-in libraries,
// unless such a path exists. Games that are added later may not be visible until you open it again. Returns NULL on
// failure.
struct DawnstoneLibrary *dawnstone_library_open(const char *path);

// The number of games that reached the position, by any order of moves and in any orientation.
int64_t dawnstone_library_games(const struct DawnstoneLibrary *library,
                                const struct DawnstonePosition *position);

// Writes the moves that were played from this position, the best first, and returns their count. Room for
// `DAWNSTONE_MAX_MOVES` is always enough.
int32_t dawnstone_library_replies(const struct DawnstoneLibrary *library,
                                  const struct DawnstonePosition *position,
                                  struct DawnstoneReply *replies,
                                  size_t capacity);

// Closes a library. NULL is ignored.
void dawnstone_library_free(struct DawnstoneLibrary *library);

// The player that `spec` names, for the game, rule and size of `position`. "engine,level=3" is the engine at a level
// from 1 to 10, and "engine,time=0.5,book=starter-othello" plays from a book while it can. Any spec of the `match`
// command will do, except another program. Returns NULL on failure.
struct DawnstonePlayer *dawnstone_player_new(const char *spec,
                                             const struct DawnstonePosition *position);

// Returns the player's move, without playing it. `seed` decides its random choices, such as a low level's mistakes, so
// pass a different seed for each move. Raising `stop`, which may be NULL, makes the player move at once. It fails if
// the game is over.
int32_t dawnstone_player_choose(struct DawnstonePlayer *player,
                                const struct DawnstonePosition *position,
                                uint64_t seed,
                                const struct DawnstoneStop *stop);

// Makes the player forget its last game, resets its clock, and returns 0.
int32_t dawnstone_player_new_game(struct DawnstonePlayer *player);

// Frees a player. NULL is ignored.
void dawnstone_player_free(struct DawnstonePlayer *player);

// Compares each move that led to `position` with the best. The limits are for each search, and with none the
// searches are those of the `review` command. Unless `progress` is NULL, it is called with `context` before each
// position. Returns NULL on failure, and also if it is stopped.
struct DawnstoneReview *dawnstone_review(const struct DawnstoneEngine *engine,
                                         const struct DawnstonePosition *position,
                                         const struct DawnstoneLimits *limits,
                                         DawnstoneReviewProgress progress,
                                         void *context);

// The number of its moves, passes included.
int32_t dawnstone_review_length(const struct DawnstoneReview *review);

// Writes the review of the move at `index`, where 0 is the game's first move, and returns 0.
int32_t dawnstone_review_move(const struct DawnstoneReview *review,
                              size_t index,
                              struct DawnstoneReviewed *reviewed);

// Frees a review. NULL is ignored.
void dawnstone_review_free(struct DawnstoneReview *review);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DAWNSTONE_H */

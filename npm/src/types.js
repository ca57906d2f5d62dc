// The shapes of what the engines take and give.

/**
 * A position of either game. A {@link Position} is one too.
 * @typedef {object} Game
 * @property {'othello' | 'gomoku'} game
 * @property {'freestyle' | 'standard' | 'renju'} [rule] Gomoku's rule. The default is freestyle.
 * @property {number} [size] The width of Gomoku's board, from 5 to 22. The default is 15.
 * @property {string} [position] Moves such as `f5d6`, a board, or an opening's name. The default is the start.
 */

/**
 * All that a board shows. Moves and squares are names, such as `f5` or `pass`.
 * @typedef {object} Position
 * @property {'othello' | 'gomoku'} game
 * @property {'freestyle' | 'standard' | 'renju'} [rule] Only Gomoku has one.
 * @property {number} size The board's width.
 * @property {string} position The text that makes this game again.
 * @property {string} start The text of the position before the first move.
 * @property {string | null} opening The name of the last named position that the game has reached.
 * @property {string[]} moves The moves so far.
 * @property {string[]} black Where black's pieces are.
 * @property {string[]} white Where white's pieces are.
 * @property {'black' | 'white'} turn
 * @property {string[]} legal There are no legal moves exactly when the game is over.
 * @property {string[]} forbidden The points that Renju forbids to the side to move. A stone on one loses.
 * @property {string[]} five The stones that have won a game of Gomoku.
 * @property {'black wins' | 'white wins' | 'draw' | null} result
 */

/**
 * @typedef {object} EngineOptions
 * @property {number} [hash] The size of each game's transposition table, from 1 to 1,024 MB. The default is 16.
 * @property {string | URL | ArrayBuffer | ArrayBufferView | object} [wasm] The address, bytes or compiled module of
 *   `dawnstone.wasm`, if it is not beside the code.
 */

/**
 * An analysis ends at whichever limit comes first. With none, it takes a second.
 * @typedef {object} AnalysisOptions
 * @property {number} [depth] The most plies to look ahead.
 * @property {number} [nodes] The most positions to visit.
 * @property {number} [time] The most seconds to take. With `Infinity`, only a stop or a proof ends the search.
 * @property {number} [lines] How many of the best moves to score. The default is one, or all of `among`.
 * @property {string[]} [among] The only moves to consider.
 * @property {(analysis: Analysis) => void} [onProgress] Is called as each depth is finished.
 */

/**
 * A score is for the side to move. Othello's is a lead in discs, and Gomoku's has a `win_rate`.
 * @typedef {object} Score
 * @property {number} score
 * @property {boolean} exact Whether the score is proved.
 * @property {number} [win_rate] The share of games that this score of Gomoku is expected to win.
 * @property {number | null} [mate] The plies to a proved win of Gomoku, negative for the loser.
 * @property {string[]} pv The principal variation: the expected line of play.
 */

/** @typedef {Score & {move: string}} Line One move, with its score. */

/**
 * @typedef {object} Search
 * @property {string} position
 * @property {string | null} opening
 * @property {string | null} best There is a best move unless the game is over, however soon the search is stopped.
 * @property {number} depth The last depth that was finished.
 * @property {number} [confidence] How sure Othello's search had to be before it pruned a line, in percent.
 * @property {Line[]} lines The best moves, the best first.
 * @property {number} nodes
 * @property {number} seconds
 */

/** @typedef {Search & Score} Analysis The same JSON as the `analyze` command prints. */

/**
 * With no limit, a solve goes on until it has its answer or is stopped.
 * @typedef {object} SolveOptions
 * @property {number} [nodes] The most positions to visit.
 * @property {number} [time] The most seconds to take.
 * @property {boolean} [quick] Solves Othello only for its outcome (1, 0 or −1), and Gomoku only for a win by fours.
 */

/**
 * @typedef {object} Solution
 * @property {number | null} score Othello's final lead in discs. In Gomoku, 1 if the side to move wins by threats, and
 *   0 if it does not. It is `null` if a limit or a stop came first.
 * @property {string | null} best
 * @property {string[]} pv
 * @property {number} nodes
 */

/**
 * @typedef {object} PlayoutOptions
 * @property {number} games
 * @property {number} [seed] The same seed gives the same games on every platform. The default is 0.
 */

/**
 * How some random games ended, for the side that was to move at their start.
 * @typedef {object} Playouts
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number} [discs] The sum of its final scores in Othello.
 */

/** @typedef {{name: string, nodes: number}} NodeCount The nodes that one search of the signature visits. */

export {};

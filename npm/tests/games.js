// Positions that several tests use.

export const OTHELLO = { game: 'othello' };
export const GOMOKU = { game: 'gomoku', position: 'h8 h7 g9 i7' };
/** Black takes every disc with c5. */
export const WIPE_OUT = { game: 'othello', position: 'e6f4e3f6g5d6e7f5' };
/** Black wins by threats, but not by fours alone. */
export const TWO_TWOS = { game: 'gomoku', position: 'black:f8,g8,h9,h10 white:a1 turn:black' };

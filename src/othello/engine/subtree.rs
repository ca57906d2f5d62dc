//! Taking a solve's work out of the transposition table (TT), and putting it back, so that the solve can be resumed.

use super::{Engine, RootMove};
use crate::othello::search::{Confidence, INFINITY, TtEntry, is_guess, key};
use crate::othello::{Board, Evaluator, Square};

/// What the search to the end has found of one board.
#[derive(Clone, Copy)]
pub(crate) struct Subtree {
    /// The lower and the upper bound on its score, in hundredths. A bound that is no whole number of discs is a guess.
    pub bounds: [Option<i16>; 2],
    /// How sure the search that guessed was, in percent.
    pub confidence: u8,
    pub best: Option<Square>,
}

impl Subtree {
    /// Those of its bounds that are no guesses.
    pub fn proved_bounds(self) -> [Option<i16>; 2] {
        self.bounds.map(|bound| bound.filter(|&bound| !is_guess(bound.into())))
    }

    /// Narrows it to bounds that are proved, and drops any guess that they contradict.
    pub fn prove(&mut self, [lower, upper]: [Option<i16>; 2]) {
        let is_possible =
            |bound: &i16| (lower.unwrap_or(i16::MIN)..=upper.unwrap_or(i16::MAX)).contains(bound);
        let [own_lower, own_upper] = self.bounds.map(|bound| bound.filter(is_possible));
        self.bounds = [own_lower.or(lower), own_upper.or(upper)];
    }
}

impl<E: Evaluator> Engine<E> {
    /// Begins a solve that may be made in several [parts](Self::continue_solve).
    pub(crate) fn begin_solve(&mut self) {
        self.resources.table.begin_search();
    }

    pub(crate) fn subtree(&self, board: Board) -> Option<Subtree> {
        let entry = TtEntry::probe(&self.resources.table, key(board))?;
        let bounds = [entry.lower_bound(), entry.upper_bound()];
        let bounds = bounds.map(|bound| (bound.abs() < INFINITY).then_some(bound as i16));
        Some(Subtree { bounds, confidence: entry.confidence().percent(), best: entry.tt_move() })
    }

    pub(crate) fn restore_subtree(
        &self,
        board: Board,
        Subtree { bounds: [lower, upper], confidence, best }: Subtree,
    ) {
        let entry = TtEntry::new(board.empties().len(), Confidence::within(confidence), best);
        let entry = entry.with_bounds(lower.map_or(-INFINITY, i32::from), upper.map_or(INFINITY, i32::from));
        entry.store(&self.resources.table, key(board));
    }

    /// Orders `moves` by the least that the TT says they score. This is false, and changes nothing, if no search to
    /// the end has found a move to fail high.
    pub(super) fn order_by_subtrees(&self, moves: &mut [RootMove]) -> bool {
        let least_score = |root_move: &RootMove| Some(-i32::from(self.subtree(root_move.board)?.bounds[1]?));
        moves.sort_by_key(|root_move| std::cmp::Reverse(least_score(root_move)));
        let Some(score) = moves.first().and_then(least_score) else { return false };
        // A guess lies a hundredth beyond an odd number of discs, and means the next even number.
        moves[0].score = (score + 199).div_euclid(200) * 200;
        true
    }
}

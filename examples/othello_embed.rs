//! Othello from your own code: analyse, solve, play random games, and bring an evaluator.

use dawnstone::arena::{Match, Spec};
use dawnstone::game::{Game, Player};
use dawnstone::othello::{Bitboard, Board, Engine, EnginePlayer, Evaluator, Goal, Position, Score, playouts};
use dawnstone::search::{Limits, Settings};
use dawnstone::simd::Simd;

/// A disc for each legal move, and eight for each corner.
struct CornersAndMoves;

impl Evaluator for CornersAndMoves {
    #[inline(always)]
    fn evaluate<S: Simd>(&self, simd: S, board: Board) -> Score {
        let mine = board.legal_moves_on(simd).len() + 8 * (board.mover() & Bitboard::CORNERS).len();
        let theirs =
            board.pass().legal_moves_on(simd).len() + 8 * (board.opponent() & Bitboard::CORNERS).len();
        Score::from_discs(mine as i32 - theirs as i32)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut position: Position = "f5d6c3d3c4".parse()?;
    let played = playouts(position.board(), 1_000_000, 1);
    println!("{} wins {} of a million random games", position.turn(), played.wins);

    let mut engine = Engine::new(Settings::default())?;
    while position.board().empties().len() > 18 {
        let Some(best) = engine.analyze(&position, &Limits::default().with_depth(6)).best else { break };
        position.try_play(best)?;
    }
    let solution = engine.solve(&position, Goal::default(), &Limits::default())?;
    println!("{}\nbest play from here ends {:+}", position.diagram(), solution.score);

    let own = Engine::with_evaluator(CornersAndMoves, Settings::default())?;
    let own: Box<dyn Player<Position>> = Box::new(EnginePlayer::new(own, Limits::default().with_depth(4)));
    let swh = "swh,depth=4".parse::<Spec>()?.othello()?;
    let tally = Match::new(Position::START, 100).play(vec![[own, swh]], |_, _| {});
    println!("our evaluator against swh: Elo {:+.0} ± {:.0}", tally.elo(), tally.elo_error());
    Ok(())
}

//! What evolution needs to know about each game.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use rand::seq::IteratorRandom;

use super::encoding::{Layout, line_weights};
use super::{Encoding, EvolveError, PointSet, heat_map};
use crate::arena::{Playable, Spec};
use crate::game::{Color, Game, Outcome, Player, PlayerError, Turn, stream};
use crate::learn::fitness::othello::{Kernel, Minimax, is_routed};
use crate::learn::fitness::{self, Conditions, Duel, Leads};
use crate::{gomoku, othello};

/// A game whose players can be evolved: [`othello::Position`] or [`gomoku::Position`].
///
/// Evolution's types are for Othello unless they are given the other, as in `Evolution<gomoku::Position>`.
///
/// ```
/// use dawnstone::gomoku::Position;
/// use dawnstone::learn::evolution::{Evolution, Settings};
///
/// let mut evolution = Evolution::<Position>::start(Settings::preset_for::<Position>("generalist")?)?;
/// evolution.step(&Default::default())?;
/// println!("{}", evolution.best());
/// # Ok::<(), dawnstone::learn::evolution::EvolveError>(())
/// ```
pub trait Evolvable: Playable {
    /// The player that a genome stands for: [`othello::Weights`] or [`gomoku::Weights`].
    type Weights: Player<Self>
        + Clone
        + Debug
        + Display
        + FromStr<Err: Display>
        + PartialEq
        + Send
        + Sync
        + 'static;

    /// Which gene gives each weight.
    #[doc(hidden)]
    type Layout: Clone + Debug + Send + Sync;

    /// Weights, laid out for fitness games.
    #[doc(hidden)]
    type Kernel<'a>: Send + Sync;

    /// Each preset's name and text. The first is the default.
    #[doc(hidden)]
    const PRESETS: &[(&str, &str)];

    /// The test opponents of settings that name none.
    #[doc(hidden)]
    const TEST_OPPONENTS: &[&str];

    /// A picture of `weights`, as SVG.
    fn heat_map(weights: &Self::Weights) -> String;

    /// The layout of an encoding of this game, and the length of a genome.
    #[doc(hidden)]
    fn layout(encoding: &Encoding) -> Result<(Self::Layout, usize), EvolveError>;

    #[doc(hidden)]
    fn player_of(layout: &Self::Layout, genome: &[f32]) -> Self::Weights;

    /// The weights that play just as the player of `spec` does, if there are such.
    #[doc(hidden)]
    fn weights_of(spec: &Spec) -> Option<Self::Weights>;

    /// Whether `weights` rate boards, and so can look more than one ply ahead.
    #[doc(hidden)]
    fn can_search(_weights: &Self::Weights) -> bool {
        false
    }

    #[doc(hidden)]
    fn kernel(weights: &Self::Weights, depth: u32) -> Self::Kernel<'_>;

    #[doc(hidden)]
    fn play_duels<'a>(duels: &[Duel<'_, Self, Self::Kernel<'a>>], conditions: &Conditions) -> Vec<Leads>;

    /// The move of `weights` in a game that is played by itself.
    #[doc(hidden)]
    fn pick(weights: &Self::Weights, depth: u32, turn: &Turn<Self>) -> Result<Self::Move, PlayerError>;

    /// Whether the mover has lost to the `last` move, by the rule of [`fewest_discs`](super::Trial::fewest_discs).
    #[doc(hidden)]
    fn is_routed(&self, _last: Self::Move, _fewest_discs: u32) -> bool {
        false
    }

    /// The lead of `color` in this finished game, from −64 to 64.
    #[doc(hidden)]
    fn final_lead(&self, color: Color) -> i8;

    /// [`PointSet::mark`]. Only Othello's settings can have points.
    #[doc(hidden)]
    fn mark(_points: &PointSet, players: &[Self::Weights]) -> Vec<f64> {
        vec![0.0; players.len()]
    }

    /// `weights` as a file of the Othello league's, if that can hold them.
    #[doc(hidden)]
    fn to_league(_weights: &Self::Weights) -> Option<String> {
        None
    }
}

impl Evolvable for othello::Position {
    type Weights = othello::Weights;
    type Layout = Layout;
    type Kernel<'a> = Kernel<'a>;

    const PRESETS: &[(&str, &str)] = &[
        ("classic", include_str!("../../../assets/presets/classic.toml")),
        ("best-local", include_str!("../../../assets/presets/best-local.toml")),
        ("best", include_str!("../../../assets/presets/best.toml")),
        ("generalist", include_str!("../../../assets/presets/generalist.toml")),
        ("people", include_str!("../../../assets/presets/people.toml")),
    ];
    const TEST_OPPONENTS: &[&str] = &["swh", "evolved-generalist"];

    fn heat_map(weights: &othello::Weights) -> String {
        heat_map(weights)
    }

    fn layout(encoding: &Encoding) -> Result<(Layout, usize), EvolveError> {
        Layout::of(encoding)
    }

    fn player_of(layout: &Layout, genome: &[f32]) -> othello::Weights {
        layout.player(genome)
    }

    fn weights_of(spec: &Spec) -> Option<othello::Weights> {
        spec.othello_weights()
    }

    fn can_search(weights: &othello::Weights) -> bool {
        !matches!(weights, othello::Weights::Local(_))
    }

    fn kernel(weights: &othello::Weights, depth: u32) -> Kernel<'_> {
        Kernel::at_depth(weights, depth)
    }

    fn play_duels<'a>(duels: &[Duel<'_, Self, Kernel<'a>>], conditions: &Conditions) -> Vec<Leads> {
        fitness::othello::play_duels(duels, conditions)
    }

    fn pick(weights: &othello::Weights, depth: u32, turn: &Turn<Self>) -> Result<othello::Move, PlayerError> {
        let best =
            Minimax::new(weights, depth).map(|search| search.best_squares(turn.record.position().board()));
        match best.and_then(|best| best.iter().choose(&mut stream(turn.seed, 0))) {
            Some(square) => Ok(square.into()),
            None => weights.pick(turn),
        }
    }

    fn is_routed(&self, last: othello::Move, fewest_discs: u32) -> bool {
        last != othello::Move::Pass && is_routed(self.board(), fewest_discs)
    }

    fn final_lead(&self, color: Color) -> i8 {
        self.final_score(color) as i8
    }

    fn mark(points: &PointSet, players: &[othello::Weights]) -> Vec<f64> {
        points.mark(players)
    }

    fn to_league(weights: &othello::Weights) -> Option<String> {
        weights.to_league()
    }
}

impl Evolvable for gomoku::Position {
    type Weights = gomoku::Weights;
    type Layout = ();
    type Kernel<'a> = &'a gomoku::Weights;

    const PRESETS: &[(&str, &str)] =
        &[("generalist", include_str!("../../../assets/presets/gomoku-generalist.toml"))];
    const TEST_OPPONENTS: &[&str] = &["evolved-generalist"];

    fn heat_map(weights: &gomoku::Weights) -> String {
        super::heat_map::line_heat_map(weights)
    }

    fn layout(encoding: &Encoding) -> Result<((), usize), EvolveError> {
        match encoding {
            Encoding::Lines {} => Ok(((), super::encoding::LINE_GENES)),
            _ => Err(EvolveError::invalid("this encoding is for Othello: for Gomoku, use [encoding.lines]")),
        }
    }

    fn player_of((): &(), genome: &[f32]) -> gomoku::Weights {
        line_weights(genome)
    }

    fn weights_of(spec: &Spec) -> Option<gomoku::Weights> {
        spec.gomoku_weights()
    }

    fn kernel(weights: &gomoku::Weights, _: u32) -> &gomoku::Weights {
        weights
    }

    fn play_duels<'a>(duels: &[Duel<'_, Self, Self::Kernel<'a>>], conditions: &Conditions) -> Vec<Leads> {
        fitness::gomoku::play_duels(duels, conditions)
    }

    fn pick(weights: &gomoku::Weights, _: u32, turn: &Turn<Self>) -> Result<gomoku::Point, PlayerError> {
        weights.pick(turn)
    }

    fn final_lead(&self, color: Color) -> i8 {
        match self.outcome() {
            Some(Outcome::Win(winner)) if winner == color => fitness::gomoku::WIN,
            Some(Outcome::Win(_)) => -fitness::gomoku::WIN,
            _ => 0,
        }
    }
}

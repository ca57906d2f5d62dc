//! One step of negamax: a position's value, from its own findings and the values of the positions that follow it.
//!
//! A move that leads to a position of the book is a *link*. It is worth what that position is, unless a search of the move
//! itself is more [trusted](Trust). The *leaf* is the best move that is no link.

use std::cmp::Reverse;

use super::Fault;
use super::entry::{Bounds, Entry};
use super::finding::{Claim, Effort, NetworkId, Reach, ScoredLine};
use super::games::Bookable;
use crate::library::fold::Code;

/// What is known of a position's score, after backing up. The index holds one for each position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    /// There is none until every move has a score or a ceiling.
    pub score: Option<i16>,
    pub bounds: Bounds,
    /// The depth and confidence of the shallowest search that the score depends on.
    pub reach: Reach,
    pub network: NetworkId,
    /// False if a move that has only a ceiling could be clearly better than the score. That happens once the best move
    /// has proved to be worse than it seemed.
    pub is_settled: bool,
}

/// Decides between two claims about one move, field by field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Trust {
    is_proved: bool,
    is_settled: bool,
    /// Whether it is by the network that is in use.
    is_current: bool,
    reach: Reach,
}

/// A claim about a move, and where it is from.
#[derive(Clone, Copy)]
struct Sourced<'a> {
    trust: Trust,
    /// The finding's place in its entry.
    source: usize,
    line: &'a ScoredLine,
}

/// The most trusted of an entry's own claims about one move.
pub struct Claims<'a> {
    score: Option<Sourced<'a>>,
    /// An upper bound on the score, kept only if it is more trusted than the score itself.
    ceiling: Option<Sourced<'a>>,
}

impl<'a> Claims<'a> {
    pub fn of<G: Bookable>(entry: &'a Entry, code: Code, network: NetworkId) -> Claims<'a> {
        let sourced = |source: usize, line, is_proved| {
            let effort = entry.findings[source].effort;
            let is_current = is_proved || effort.network.is_comparable_with(network);
            Sourced {
                trust: Trust { is_proved, is_settled: true, is_current, reach: effort.reach },
                source,
                line,
            }
        };
        // Of two proofs, the shorter win or loss says more. Of equal estimates, the later stands.
        let score_rank = |claim: &Sourced| {
            (claim.trust.is_proved.then_some(claim.line.score.unsigned_abs()), claim.trust, claim.source)
        };
        let ceiling_rank = |claim: &Sourced| (claim.trust, Reverse(claim.line.score), claim.source);
        let mut claims = Claims { score: None, ceiling: None };
        for (source, claim) in entry.claims(code) {
            match claim {
                Claim::Score(line) => {
                    let claim = sourced(source, line, line.is_exact);
                    claims.score = claims.score.into_iter().chain([claim]).max_by_key(score_rank);
                }
                Claim::Ceiling(line) => {
                    // That a move is no better than a win says nothing.
                    let claim = sourced(source, line, line.is_exact && line.score < G::pack_score(G::WON));
                    claims.ceiling = claims.ceiling.into_iter().chain([claim]).max_by_key(ceiling_rank);
                }
            }
        }
        let score = claims.score;
        claims.ceiling.take_if(|ceiling| {
            score.is_some_and(|score| score.trust.is_proved || score.trust >= ceiling.trust)
        });
        claims
    }

    /// The indices of the findings that these claims come from.
    pub fn sources(&self) -> impl Iterator<Item = usize> + use<> {
        [self.score, self.ceiling].map(|claim| claim.map(|claim| claim.source)).into_iter().flatten()
    }
}

/// A score, or a ceiling on one, that need not be proved.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub score: i16,
    pub effort: Effort,
}

/// What is known of one move.
#[derive(Clone, Debug)]
pub struct MoveValue<M> {
    pub mv: M,
    /// The move as the entry has it. Mirror images in a symmetric position have the same.
    pub code: Code,
    /// The key of the position that it leads to.
    pub key: u64,
    pub is_link: bool,
    pub bounds: Bounds,
    pub estimate: Option<Estimate>,
    /// An upper bound on the score, kept only if it is more trusted than the estimate.
    pub ceiling: Option<Estimate>,
    /// The line that a search of the move found, if the estimate is that search's.
    pub line: Vec<Code>,
}

impl<M> MoveValue<M> {
    pub fn score(&self) -> Option<i16> {
        self.estimate.map(|estimate| estimate.score)
    }

    /// Whether its score is only the ceiling, which has overruled a higher estimate.
    pub fn is_at_its_ceiling(&self) -> bool {
        self.bounds.lower < self.score()
            && self.ceiling.is_some_and(|ceiling| Some(ceiling.score) == self.score())
    }
}

/// A position's value, and that of each legal move.
#[derive(Clone, Debug)]
pub struct Evaluation<G: Bookable> {
    pub value: Value,
    /// The best first, and those with no score last.
    pub moves: Vec<MoveValue<G::Move>>,
}

/// The score of a move that leads to a position with this score.
fn backed_up<G: Bookable>(score: i16) -> i16 {
    G::pack_score(G::backed_up(G::unpack_score(score)))
}

/// How much of its lead a side gives away by taking `score` in place of `best`.
pub fn loss<G: Bookable>(best: i16, score: i16) -> i32 {
    G::lead(G::unpack_score(best)) - G::lead(G::unpack_score(score))
}

/// Evaluates the `position` of `entry`, for a user of `network`. `values` gives those of the positions with some keys.
pub fn evaluate<G: Bookable>(
    position: &G,
    entry: &Entry,
    network: NetworkId,
    values: impl FnOnce(&[u64]) -> Result<Vec<Option<Value>>, Fault>,
) -> Result<Evaluation<G>, Fault> {
    let fold = position.book_fold();
    let legal = position.moves();
    let keys = position.keys_after(&legal);
    let mut moves = Vec::with_capacity(legal.len());
    for ((&mv, &key), child) in legal.iter().zip(&keys).zip(values(&keys)?) {
        let code = fold.inward(G::code(mv));
        let bounds = Bounds { lower: None, upper: entry.bounds.upper };
        let is_link = child.is_some();
        let mut value =
            MoveValue { mv, code, key, is_link, bounds, estimate: None, ceiling: None, line: Vec::new() };
        weigh_claims::<G>(&mut value, entry, child.unwrap_or_default(), network);
        moves.push(value);
    }
    // Ties go by the canonical move, so that every orientation has the same order.
    moves.sort_by_key(|value| {
        let standing =
            value.estimate.map(|estimate| (estimate.score, value.bounds.lower, value.ceiling.is_none()));
        (Reverse(standing), value.code)
    });
    Ok(Evaluation { value: value_of(position, entry, &moves), moves })
}

/// Fills in a move's `value` from the claims of its `entry`, and from the value of the `child` that it leads to.
fn weigh_claims<G: Bookable>(
    value: &mut MoveValue<G::Move>,
    entry: &Entry,
    child: Value,
    network: NetworkId,
) {
    let Claims { score: own, ceiling } = Claims::of::<G>(entry, value.code, network);
    let effort_of = |claim: Sourced| entry.findings[claim.source].effort;

    // Step 1. Every proof stands.
    let from_child = Bounds {
        lower: child.bounds.upper.map(backed_up::<G>),
        upper: child.bounds.lower.map(backed_up::<G>),
    };
    value.bounds = value.bounds.and(from_child);
    if let Some(own) = own.filter(|own| own.trust.is_proved) {
        value.bounds = value.bounds.and(Bounds::exactly::<G>(own.line.score));
    }
    if let Some(ceiling) = ceiling.filter(|ceiling| ceiling.trust.is_proved) {
        value.bounds = value.bounds.and(Bounds { lower: None, upper: Some(ceiling.line.score) });
    }

    // Step 2. The link's estimate stands against an equal one of the entry's own, since it is a ply further on.
    let is_proved = from_child.exact::<G>().is_some();
    let link_trust = Trust {
        is_proved,
        is_settled: child.is_settled,
        is_current: child.network.is_comparable_with(network),
        reach: Reach { depth: child.reach.depth.saturating_add(1), ..child.reach },
    };
    let own_is_best = |own: &Sourced| {
        let is_the_proof = own.trust.is_proved && value.bounds.exact::<G>() == Some(own.line.score);
        is_the_proof || child.score.is_none() || own.trust > link_trust
    };
    let trust = match (own.filter(own_is_best), child.score) {
        (Some(own), _) => {
            value.estimate = Some(Estimate { score: own.line.score, effort: effort_of(own) });
            value.line = own.line.moves.clone();
            Some(own.trust)
        }
        (None, Some(score)) => {
            let mut effort = Effort { reach: child.reach, network: child.network, ..Effort::default() };
            for outranked in own.into_iter().chain(ceiling).filter(|claim| claim.trust <= link_trust) {
                effort.absorb(effort_of(outranked));
                effort.reach = effort.reach.max(outranked.trust.reach.min(link_trust.reach));
            }
            if !child.is_settled {
                effort.reach = Reach::default();
            }
            value.estimate = Some(Estimate { score: backed_up::<G>(score), effort });
            Some(link_trust)
        }
        (None, None) => None,
    };

    // Step 3. A more trusted ceiling, and the proofs, limit the estimate.
    let ceiling = ceiling.filter(|ceiling| Some(ceiling.trust) > trust);
    value.ceiling = ceiling.map(|ceiling| Estimate { score: ceiling.line.score, effort: effort_of(ceiling) });
    if let Some(estimate) = &mut value.estimate {
        let ceiling = value.ceiling.map_or(i16::MAX, |ceiling| ceiling.score);
        estimate.score = value.bounds.nearest::<G>(estimate.score.min(ceiling));
    }
}

/// The value of a position with these `moves`, the best first.
fn value_of<G: Bookable>(position: &G, entry: &Entry, moves: &[MoveValue<G::Move>]) -> Value {
    let lower = moves.iter().filter_map(|value| value.bounds.lower).max();
    let upper = moves
        .iter()
        .try_fold(None, |most, value| Some(value.bounds.upper?).map(|upper| most.max(Some(upper))));
    let bounds = match position.result() {
        Some(result) => Bounds::exactly::<G>(G::pack_score(result)),
        None => entry.bounds.and(Bounds { lower, upper: upper.flatten() }),
    };
    if let Some(score) = bounds.exact::<G>() {
        let plies = G::mate(G::unpack_score(score)).map_or(position.empty_points(), i32::unsigned_abs);
        let reach = Reach { depth: plies.try_into().unwrap_or(u8::MAX), confidence: G::PROOF_CONFIDENCE };
        return Value { score: Some(score), bounds, reach, network: NetworkId::NONE, is_settled: true };
    }

    let unknown = Value { bounds, ..Value::default() };
    let Some(best) = moves.first().and_then(|value| value.estimate) else { return unknown };
    let is_near = |ceiling: &Estimate| 2 * loss::<G>(ceiling.score, best.score) <= G::THRESHOLDS.doubt;
    let mut shallowest: Option<Effort> = None;
    let mut is_settled = true;
    for (rank, value) in moves.iter().enumerate() {
        let is_proved_no_better = rank > 0 && value.bounds.upper.is_some_and(|upper| upper <= best.score);
        if is_proved_no_better || value.bounds.exact::<G>().is_some() {
            continue;
        }
        let ceiling = value.ceiling.filter(|ceiling| rank > 0 && is_near(ceiling));
        let Some(support) = ceiling.or(value.estimate).or(value.ceiling) else { return unknown };
        is_settled &= ceiling.or(value.estimate).is_some();
        shallowest = shallowest.into_iter().chain([support.effort]).min_by_key(|effort| effort.reach);
    }
    let reach = shallowest.unwrap_or(best.effort).reach;
    let network = Some(best.effort.network).filter(|&network| network != NetworkId::NONE);
    let network = network.unwrap_or(shallowest.unwrap_or(best.effort).network);
    Value { score: Some(bounds.nearest::<G>(best.score)), bounds, reach, network, is_settled }
}

impl<G: Bookable> Evaluation<G> {
    /// The moves that must still be searched to know the best `lines` moves among those that pass `is_candidate`. An
    /// estimate counts only if its effort `is_enough`. Of symmetric moves, only one is returned.
    pub fn unknown_moves(
        &self,
        is_candidate: impl Fn(&MoveValue<G::Move>) -> bool,
        lines: usize,
        is_enough: impl Fn(Effort) -> bool,
    ) -> Vec<G::Move> {
        let candidates = || self.moves.iter().filter(|value| is_candidate(value));
        let known_score = |value: &MoveValue<G::Move>| {
            let estimate = value.estimate?;
            (value.bounds.exact::<G>().is_some() || is_enough(estimate.effort)).then_some(estimate.score)
        };
        let last_line = candidates().filter_map(known_score).nth(lines.saturating_sub(1));
        let is_no_better = |value: &MoveValue<G::Move>| {
            let ceiling =
                value.ceiling.filter(|ceiling| is_enough(ceiling.effort)).map(|ceiling| ceiling.score);
            let most = value.bounds.upper.into_iter().chain(ceiling).min();
            last_line
                .is_some_and(|last| last >= G::pack_score(G::WON) || most.is_some_and(|most| most <= last))
        };
        let mut unknown: Vec<_> =
            candidates().filter(|value| known_score(value).is_none() && !is_no_better(value)).collect();
        unknown.dedup_by_key(|value| value.code);
        unknown.iter().map(|value| value.mv).collect()
    }
}

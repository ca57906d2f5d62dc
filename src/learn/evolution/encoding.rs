//! Encodings: the mapping from a genome (the genotype) to a player (the phenotype).

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Evolvable, EvolveError};
use crate::game::{Symmetry, whole_numbers};
use crate::gomoku;
use crate::othello::{
    Bitboard, Centre, LocalPatterns, PieceCounter, Position, Square, Tuple, Tuples, Weights, WeightsError,
};

const MAX_SHAPE_SQUARES: usize = 6;

/// How a genome is turned into a player. With `symmetric`, weights that are equivalent under the board's eight
/// symmetries are tied: they share one gene.
///
/// ```
/// use dawnstone::learn::evolution::Encoding;
///
/// let decoder = Encoding::Counter { symmetric: true }.decoder()?;
/// assert_eq!(decoder.genes(), 10);
/// let player = decoder.decode(&[9.0, -2.0, 1.0, 1.0, -3.0, 0.0, 0.0, 0.5, 0.0, 0.0])?;
/// # Ok::<(), dawnstone::learn::evolution::EvolveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Encoding {
    /// [`LocalPatterns`]. Untied, the genome is `W[64][25]`, row by row.
    Local {
        /// Whether weights are tied.
        #[serde(default)]
        symmetric: bool,
        /// What the middle weight of each window does.
        #[serde(default)]
        centre: Centre,
    },
    /// A [`PieceCounter`].
    Counter {
        /// Whether weights are tied.
        #[serde(default)]
        symmetric: bool,
    },
    /// An n-tuple network ([`Tuples`]), with each shape in every orientation and at every place on the board.
    Tuples {
        /// Whether weights are tied.
        #[serde(default)]
        symmetric: bool,
        /// Lists of up to six squares. `"a1 b1"` and `"a1 b2"` give all straight pairs.
        shapes: Vec<String>,
    },
    /// Gomoku's [`Weights`](gomoku::Weights) for line patterns. The others are Othello's.
    Lines {},
}

/// The textbook's: local patterns, untied, with the centre ignored.
impl Default for Encoding {
    fn default() -> Encoding {
        Encoding::Local { symmetric: false, centre: Centre::Ignored }
    }
}

/// An [`Encoding`], ready for use.
///
/// ```
/// use dawnstone::learn::evolution::Encoding;
///
/// let decoder = Encoding::default().decoder()?;
/// let error = decoder.decode(&[0.0; 64]).unwrap_err();
/// assert_eq!(error.to_string(), "there are 64 weights: expected 1600");
/// # Ok::<(), dawnstone::learn::evolution::EvolveError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Decoder<G: Evolvable = Position> {
    layout: G::Layout,
    genes: usize,
}

/// Which gene gives each weight of an Othello player.
#[derive(Clone, Debug)]
pub struct Layout {
    kind: Kind,
    /// The gene of each weight. A weight that has none is 0.
    sources: Vec<Option<usize>>,
}

#[derive(Clone, Debug)]
enum Kind {
    Local(Centre),
    Counter,
    Tuples(Tuples),
}

impl Encoding {
    /// Works out which gene gives each weight of an Othello player.
    pub fn decoder(&self) -> Result<Decoder, EvolveError> {
        self.decoder_for()
    }

    /// The same for either game.
    pub fn decoder_for<G: Evolvable>(&self) -> Result<Decoder<G>, EvolveError> {
        G::layout(self).map(|(layout, genes)| Decoder { layout, genes })
    }

    /// Whether its players are Gomoku's.
    pub fn is_for_gomoku(&self) -> bool {
        matches!(self, Encoding::Lines {})
    }
}

impl Layout {
    /// With the length of a genome.
    pub(super) fn of(encoding: &Encoding) -> Result<(Layout, usize), EvolveError> {
        let squares = || (!Bitboard(0)).iter();
        Ok(match *encoding {
            Encoding::Lines {} => {
                return Err(EvolveError::invalid(
                    "[encoding.lines] is for Gomoku: for Othello, use [encoding.local], [encoding.counter] or [encoding.tuples]",
                ));
            }
            Encoding::Local { symmetric: false, centre } => {
                Layout::untied(Kind::Local(centre), LocalPatterns::LEN)
            }
            Encoding::Local { symmetric: true, centre } => {
                let mut places = Vec::new();
                for square in squares() {
                    for cell in 0..25 {
                        // A cell has no gene if it is off the board, or is a centre that does not count.
                        places.push(match LocalPatterns::under(square, cell) {
                            Some(seen) if seen != square || centre == Centre::Worth => {
                                Some(vec![square, seen])
                            }
                            _ => None,
                        });
                    }
                }
                Layout::tied(Kind::Local(centre), places.into_iter())
            }
            Encoding::Counter { symmetric: false } => Layout::untied(Kind::Counter, 64),
            Encoding::Counter { symmetric: true } => {
                Layout::tied(Kind::Counter, squares().map(|square| Some(vec![square])))
            }
            Encoding::Tuples { symmetric, ref shapes } => {
                let tuples = lay_out(shapes, symmetric)?;
                let genes = tuples.iter().map(|tuple| tuple.weights.len()).sum();
                Layout::untied(Kind::Tuples(Tuples::new(tuples)?), genes)
            }
        })
    }
}

/// The different lists that the symmetries make of `squares`, in order.
fn images(squares: &[Square]) -> Vec<Vec<Square>> {
    let image = |symmetry| squares.iter().map(|square| square.transform(symmetry)).collect();
    let mut images: Vec<Vec<Square>> = Symmetry::ALL.into_iter().map(image).collect();
    images.sort();
    images.dedup();
    images
}

/// A table of zeros for each set of squares that a shape can cover, or for each such set with its images.
fn lay_out(shapes: &[String], symmetric: bool) -> Result<Vec<Tuple>, EvolveError> {
    EvolveError::check("the number of shapes", shapes.len(), 1..=100)?;
    let mut tuples = Vec::new();
    let mut covered = HashSet::<Bitboard>::new();
    for text in shapes {
        let shape = Tuple::parse_squares(text).map_err(EvolveError::Invalid)?;
        EvolveError::check(&format!("the length of the shape {text:?}"), shape.len(), 1..=MAX_SHAPE_SQUARES)?;
        for image in images(&shape) {
            let shifts = (-7..8).flat_map(|down| (-7..8).map(move |across| (across, down)));
            for place in shifts.filter_map(|(across, down)| shifted(&image, across, down)) {
                if !covered.contains(&place.iter().copied().collect()) {
                    let copies = if symmetric { images(&place) } else { vec![place] };
                    covered.extend(copies.iter().map(|copy| copy.iter().copied().collect::<Bitboard>()));
                    tuples.push(Tuple { copies, weights: vec![0.0; 3usize.pow(shape.len() as u32)] });
                }
            }
        }
    }
    Ok(tuples)
}

fn shifted(squares: &[Square], across: i8, down: i8) -> Option<Vec<Square>> {
    let shift = |square: &Square| {
        let column = square.column().checked_add_signed(across).filter(|&column| column < 8)?;
        Square::new(usize::from(square.row().checked_add_signed(down)?) * 8 + usize::from(column))
    };
    squares.iter().map(shift).collect()
}

impl Layout {
    fn untied(kind: Kind, genes: usize) -> (Layout, usize) {
        (Layout { kind, sources: (0..genes).map(Some).collect() }, genes)
    }

    /// Weights share a gene if a symmetry takes the squares of one to those of the other.
    fn tied(kind: Kind, places: impl Iterator<Item = Option<Vec<Square>>>) -> (Layout, usize) {
        let mut genes = BTreeMap::new();
        let gene = |place: Option<Vec<Square>>| {
            let next = genes.len();
            Some(*genes.entry(images(&place?)).or_insert(next))
        };
        let sources = places.map(gene).collect();
        (Layout { kind, sources }, genes.len())
    }

    pub(super) fn player(&self, genome: &[f32]) -> Weights {
        let genes = whole_numbers(genome, i8::MAX.into());
        let weights: Vec<i16> =
            self.sources.iter().map(|source| source.map_or(0, |gene| genes[gene])).collect();
        match &self.kind {
            Kind::Local(centre) => Weights::Local(LocalPatterns::from_whole(&weights, *centre)),
            Kind::Counter => Weights::Counter(PieceCounter::by_square(|i| weights[i])),
            Kind::Tuples(shapes) => Weights::Tuples(shapes.with_weights(weights)),
        }
    }
}

const SHAPES: usize = gomoku::Weights::SHAPES.len();
/// One for each weight, and then one for each shape in each table.
pub(super) const LINE_GENES: usize = gomoku::Weights::LEN + gomoku::Weights::TABLES.len() * SHAPES;

/// A pair's weight has a gene of its own and one for each of its shapes, so a rare pair learns from the common ones. Each
/// gene is cubed, since a five must outweigh a two by far more than the noise of a mutation.
pub(super) fn line_weights(genome: &[f32]) -> gomoku::Weights {
    let (own, by_shape) = genome.split_at(gomoku::Weights::LEN);
    let cubed = |&gene: &f32| f64::from(gene) * f64::from(gene) * f64::from(gene);
    let mut weights: Vec<f64> = own.iter().map(cubed).collect();
    let shared =
        by_shape.chunks(SHAPES).flat_map(|genes| gomoku::Weights::pairs().map(|(a, b)| [genes[a], genes[b]]));
    for (weight, shapes) in weights.iter_mut().zip(shared) {
        *weight += shapes.iter().map(cubed).sum::<f64>();
    }
    gomoku::Weights::from_whole(&whole_numbers(&weights, gomoku::Weights::LARGEST))
}

impl<G: Evolvable> Decoder<G> {
    /// The length of a genome.
    pub fn genes(&self) -> usize {
        self.genes
    }

    /// Turns `genome` into a player. The genes may have any scale: for Othello they are scaled to ±127 and rounded,
    /// unless they are whole numbers in that range already.
    pub fn decode(&self, genome: &[f32]) -> Result<G::Weights, WeightsError> {
        WeightsError::check_count(genome, self.genes)?;
        WeightsError::check_finite(genome)?;
        Ok(self.player(genome))
    }

    /// [`decode`](Self::decode), for a genome that is known to be sound.
    pub(super) fn player(&self, genome: &[f32]) -> G::Weights {
        G::player_of(&self.layout, genome)
    }
}

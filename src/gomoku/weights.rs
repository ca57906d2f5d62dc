//! The scores of the patterns, and their file.
//!
//! A position is worth the sum of the patterns on its empty points, and a move is as promising as the
//! patterns that it makes and takes away. Both are log-odds, so they can be fitted to games.

use std::sync::{Arc, LazyLock};

use super::Rule;
use super::pattern::{Pattern, Shape, Threat};
use super::point::{INDICES, Point, STRIDE};

/// The score of odds of e to 1.
const SCORE_UNIT: i32 = 200;
/// Many small worths add up to a score, so they are kept in finer steps.
pub(super) const WORTHS_PER_SCORE: i32 = 4;
pub(super) const WORTH_UNIT: f32 = (SCORE_UNIT * WORTHS_PER_SCORE) as f32;
/// The difference in promise between a move and one that is e times less likely to be the best.
pub(super) const PROMISE_UNIT: f32 = 64.0;

/// A pattern is worth more or less as one side or the other has threats in hand.
pub(super) const SITUATIONS: usize = 6;
/// The threats that a board counts its points of, each with all those above it.
pub(super) const COUNTED: [Threat; 4] =
    [Threat::Five, Threat::TwoFours, Threat::FourThree, Threat::OpenThree];
/// Moves within this many columns and rows of the last two are told apart by where they lie.
pub(super) const NEARBY: usize = 5;

/// The numbers in one colour's scores for one pattern: its worth to the side to move and to the side
/// that waits, in each situation; then the promise of making it and of blocking it, at ease and under threat.
pub(super) const COLUMNS: usize = 2 * SITUATIONS + 4;
pub(super) const PROMISE_COLUMN: usize = 2 * SITUATIONS;
/// The numbers of a file are the patterns' for black and for white, then those of having the move in
/// each situation for black and for white, then the promise of each place near the last two moves.
pub(super) const TEMPO_START: usize = 2 * Pattern::COUNT * COLUMNS;
pub(super) const NEARBY_START: usize = TEMPO_START + 2 * SITUATIONS;
pub(super) const NUMBERS: usize = NEARBY_START + 2 * (NEARBY + 1) * (NEARBY + 1);

const MAGIC: &[u8; 24] = b"dawnstone gomoku scores\n";
const VERSION: u32 = 1;

/// What one pattern adds to its colour's totals: the [`COUNTED`] threats, then the worths.
pub(super) type Totals = [i16; COUNTED.len() + 2 * SITUATIONS];

/// The pattern scores that an [`Engine`](super::Engine) judges positions and orders moves by.
///
/// ```
/// use dawnstone::gomoku::{Rule, Weights};
///
/// let bytes = Weights::built_in(Rule::Renju).to_bytes();
/// assert_eq!(Weights::from_bytes(&bytes)?.to_bytes(), bytes);
/// # Ok::<(), dawnstone::gomoku::WeightsError>(())
/// ```
#[derive(Clone)]
pub struct Weights(pub(super) Arc<Tables>);

/// The numbers of a file, and the same laid out for the search.
#[repr(C, align(64))]
pub(super) struct Tables {
    pub totals: [[Totals; Pattern::INDICES]; 2],
    /// By colour, then at ease or under threat, then pattern: for making it, and for blocking it.
    pub promise: [[[[i16; 2]; Pattern::INDICES]; 2]; 2],
    /// For the last move and the one before, by [`offset`].
    pub nearby: [[i16; 2 * INDICES]; 2],
    pub tempo: [[i16; SITUATIONS]; 2],
    pub numbers: Vec<i16>,
}

/// Why bytes are not a file of pattern scores.
///
/// ```
/// use dawnstone::gomoku::{Weights, WeightsError};
///
/// assert_eq!(Weights::from_bytes(b"h8i9").unwrap_err(), WeightsError::Format);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The bytes are of another kind of file.
    #[error("not a file of Gomoku pattern scores")]
    Format,
    /// The file is of a version that this one cannot read.
    #[error("Gomoku pattern scores of version {0} cannot be read: expected version {VERSION}")]
    Version(u32),
    /// The file's length or checksum is wrong.
    #[error("the file of Gomoku pattern scores is damaged")]
    Damaged,
}

impl Weights {
    /// The scores that come with the library, fitted to the engine's own games.
    pub fn built_in(rule: Rule) -> Weights {
        fn embedded(bytes: &[u8]) -> Weights {
            Weights::from_bytes(bytes).unwrap_or_else(|_| Weights::untrained())
        }
        static FREESTYLE: LazyLock<Weights> =
            LazyLock::new(|| embedded(include_bytes!("../../assets/gomoku-freestyle.scores")));
        static RENJU: LazyLock<Weights> =
            LazyLock::new(|| embedded(include_bytes!("../../assets/gomoku-renju.scores")));
        if rule == Rule::Renju { RENJU.clone() } else { FREESTYLE.clone() }
    }

    /// Scores that know only that a longer and more open row is better. Training starts from them.
    pub fn untrained() -> Weights {
        let pattern = |shapes: [Shape; 4]| {
            let size: i16 = shapes.iter().map(|&shape| (shape as i16).pow(2)).sum();
            (0..COLUMNS).map(move |column| if column < PROMISE_COLUMN { size } else { size * 3 })
        };
        let mut numbers: Vec<i16> = Pattern::all().chain(Pattern::all()).flat_map(pattern).collect();
        numbers.resize(NUMBERS, 0);
        Weights::from_numbers(numbers)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, WeightsError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(WeightsError::Format)?;
        let (version, rest) = rest.split_first_chunk().ok_or(WeightsError::Damaged)?;
        if u32::from_le_bytes(*version) != VERSION {
            return Err(WeightsError::Version(u32::from_le_bytes(*version)));
        }
        let (checksum, body) = rest.split_first_chunk().ok_or(WeightsError::Damaged)?;
        if body.len() != 2 * NUMBERS || u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
            return Err(WeightsError::Damaged);
        }
        Ok(Weights::from_numbers(body.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()))
    }

    /// The scores as a file: a name, a version, a CRC-32 and the numbers, all little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body: Vec<u8> = self.0.numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        [&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    pub(super) fn from_numbers(numbers: Vec<i16>) -> Weights {
        let mut tables = Tables {
            totals: [[Totals::default(); Pattern::INDICES]; 2],
            promise: [[[[0; 2]; Pattern::INDICES]; 2]; 2],
            nearby: [[0; 2 * INDICES]; 2],
            tempo: [0, 1].map(|color| std::array::from_fn(|i| numbers[TEMPO_START + color * SITUATIONS + i])),
            numbers: Vec::new(),
        };
        // The first pattern is that of no shapes and of a taken point, and stays at zero.
        for (pattern, shapes) in Pattern::all().enumerate().skip(1) {
            let threat = Threat::of(shapes);
            for color in 0..2 {
                let row = &numbers[(color * Pattern::COUNT + pattern) * COLUMNS..][..COLUMNS];
                let (counts, worths) = tables.totals[color][pattern].split_at_mut(COUNTED.len());
                counts.copy_from_slice(&COUNTED.map(|counted| i16::from(threat >= counted)));
                worths.copy_from_slice(&row[..PROMISE_COLUMN]);
                for (threatened, pair) in row[PROMISE_COLUMN..].as_chunks().0.iter().enumerate() {
                    tables.promise[color][threatened][pattern] = *pair;
                }
            }
        }
        let middle = Point::from_index(NEARBY * STRIDE + NEARBY);
        for point in (0..INDICES).map(Point::from_index) {
            for age in 0..2 {
                if let Some(number) = nearby_number(age, middle, point) {
                    tables.nearby[age][offset(middle, point)] = numbers[number];
                }
            }
        }
        Weights(Arc::new(Tables { numbers, ..tables }))
    }
}

/// Where `point` lies from `origin`, as an index.
#[inline(always)]
pub(super) fn offset(origin: Point, point: Point) -> usize {
    INDICES + point.index() - origin.index()
}

/// Which of a file's numbers is the promise of `point`, if it is near a move made `age` plies before the last.
pub(super) fn nearby_number(age: usize, origin: Point, point: Point) -> Option<usize> {
    let (across, up) = (origin.column().abs_diff(point.column()), origin.row().abs_diff(point.row()));
    let (far, near) = (usize::from(across.max(up)), usize::from(across.min(up)));
    (far <= NEARBY).then_some(NEARBY_START + (age * (NEARBY + 1) + far) * (NEARBY + 1) + near)
}

impl std::fmt::Debug for Weights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Weights").finish_non_exhaustive()
    }
}

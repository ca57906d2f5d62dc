//! Times as people type them, such as `2.5`, counted in one whole unit so that their sums are exact.

use anyhow::{Context, bail, ensure};

const MAX_PLACES: usize = 18;

/// The last decimal place that any of the times uses.
#[derive(Clone, Copy)]
pub struct Unit {
    places: usize,
}

impl Unit {
    pub fn of<'a>(times: impl Iterator<Item = &'a str>) -> Unit {
        Unit { places: times.map(|time| split(time).1.len()).max().unwrap_or(0).min(MAX_PLACES) }
    }

    pub fn count(self, time: &str) -> anyhow::Result<u128> {
        let (whole, fraction) = split(time);
        let is_number = time.contains(|c: char| c.is_ascii_digit())
            && whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit());
        if !is_number {
            let fault = if time.trim().starts_with('-') { "is negative" } else { "is not a plain number" };
            bail!("the time {time:?} {fault}: expected 0 or more, such as 10 or 2.5");
        }
        ensure!(fraction.len() <= self.places, "the time {time} has more than {MAX_PLACES} decimal places");
        let digits = format!("0{whole}{fraction:0<places$}", places = self.places);
        digits.parse().ok().with_context(|| self.too_long(time))
    }

    /// One person's time.
    pub fn pace(self, time: &str) -> anyhow::Result<u64> {
        self.count(time)?.try_into().ok().with_context(|| self.too_long(time))
    }

    pub fn show(self, count: impl Into<u128>) -> String {
        let digits = format!("{:0>width$}", count.into(), width = self.places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - self.places);
        match fraction.trim_end_matches('0') {
            "" => whole.into(),
            fraction => format!("{whole}.{fraction}"),
        }
    }

    /// Near enough for a picture.
    pub fn roughly(self, count: u64) -> f64 {
        count as f64 / 10_f64.powi(self.places as i32)
    }

    fn too_long(self, time: &str) -> String {
        format!("the time {time} is above the limit of {}", self.show(u64::MAX))
    }
}

/// The times in the arguments, which may be parted by commas.
pub fn words(arguments: &[String]) -> anyhow::Result<Vec<&str>> {
    let parts = |argument| str::split(argument, ',').filter(|word| !word.is_empty());
    // Where spaces part the people, a comma between digits may be a decimal comma, or mark thousands.
    let joins_digits = |three: &[u8]| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']);
    if let Some(unclear) = arguments.iter().find(|argument| argument.as_bytes().windows(3).any(joins_digits))
        && arguments.len() > 1
    {
        bail!(
            "{unclear:?} could be one time or several: expected a point for decimals, as in 2.5, and either \
             commas or spaces between people"
        );
    }
    Ok(arguments.iter().map(String::as_str).flat_map(parts).collect())
}

/// The digits before and after the point.
fn split(time: &str) -> (&str, &str) {
    let (whole, fraction) = time.trim().split_once('.').unwrap_or((time.trim(), ""));
    (whole, fraction.trim_end_matches('0'))
}

//! The meaning of a game's date, which each program spells in its own way.

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const SECONDS_A_DAY: u32 = 86_400;

/// What a date says, from its largest unit to its smallest. Two dates can be of one game if the parts of one begin
/// the parts of the other, as those of `2005` begin those of `2005-03-01`.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Date {
    /// The year, month, day, hour, minute and second, as far as they are known.
    pub numbers: Vec<u32>,
    /// The text, if it says more than the numbers do. `01/02/2005` has a year, but its day and month are ambiguous.
    pub unclear: Option<String>,
}

impl Date {
    pub fn parse(text: &str) -> Date {
        let text = text.trim().to_lowercase();
        let runs: Vec<&str> =
            text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
        let numbers: Vec<u32> = runs.iter().map(|run| run.parse().unwrap_or(u32::MAX)).collect();
        let mut words = text.split(|c: char| !c.is_alphabetic());
        let month = words.find_map(|word| MONTHS.iter().position(|month| word.starts_with(month)));
        let month = month.map(|index| index as u32 + 1);
        let year_at = runs.iter().position(|run| run.len() == 4);

        let in_order = match (year_at, month, &numbers[..]) {
            _ if !text.contains(|c: char| c.is_alphanumeric() && c != '0') => Some(Vec::new()),
            (Some(0), Some(month), &[year, ref rest @ ..]) => Some([&[year, month], rest].concat()),
            (Some(1), Some(month), &[day, year, ref time @ ..]) => Some([&[year, month, day], time].concat()),
            (Some(0), None, &[year]) if text.contains(char::is_alphabetic) => {
                return Date::unclear(&[year], text);
            }
            (Some(0), None, _) => Some(numbers.clone()),
            (Some(1), None, &[month, year]) => Some(vec![year, month]),
            (Some(2), None, &[first, second, year, ref time @ ..]) => {
                let day_and_month = match (first, second) {
                    // With dots the day always comes first. With slashes that depends on the country.
                    _ if first > 12 || first == second || text.contains('.') => Some([second, first]),
                    (month, day @ 13..) => Some([month, day]),
                    _ => None,
                };
                day_and_month.map(|[month, day]| [&[year, month, day], time].concat())
            }
            (None, None, &[number]) if text.len() == 8 && runs[0].len() == 8 => {
                Some(vec![number / 10_000, number / 100 % 100, number % 100])
            }
            // GGF's older games give the seconds since 1970.
            (None, None, &[seconds]) if text.len() == runs[0].len() && (9..=10).contains(&text.len()) => {
                Some(of_unix_time(seconds))
            }
            _ => None,
        };
        match in_order.and_then(known_part) {
            Some(numbers) => Date { numbers, unclear: None },
            None => Date::unclear(year_at.map(|at| numbers[at]).as_slice(), text),
        }
    }

    fn unclear(numbers: &[u32], text: String) -> Date {
        Date { numbers: numbers.into(), unclear: Some(text) }
    }

    pub fn year(&self) -> Option<u32> {
        self.numbers.first().copied()
    }
}

/// The numbers before a year, month or day of 0, which means that it is unknown. `None` if they are no date.
fn known_part(mut numbers: Vec<u32>) -> Option<Vec<u32>> {
    if let Some(unknown) = numbers.iter().take(3).position(|&number| number == 0) {
        numbers.truncate(unknown);
    }
    numbers.iter().zip([9999, 12, 31]).all(|(&number, most)| number <= most).then_some(numbers)
}

/// In UTC.
fn of_unix_time(seconds: u32) -> Vec<u32> {
    let mut days = seconds / SECONDS_A_DAY;
    let (mut year, mut month) = (1970, 1);
    loop {
        let length = match month {
            2 => 28 + u32::from(year % 4 == 0 && year != 2100),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if days < length {
            return vec![
                year,
                month,
                days + 1,
                seconds % SECONDS_A_DAY / 3600,
                seconds / 60 % 60,
                seconds % 60,
            ];
        }
        days -= length;
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_of_a_day_has_the_same_parts() {
        for text in [
            "2005-03-21",
            "2005.03.21",
            " 2005/3/21 ",
            "20050321",
            "21.03.2005",
            "21/03/2005",
            "3/21/2005",
            "21 March 2005",
            "MAR 21, 2005",
            "2005年3月21日",
        ] {
            assert_eq!(Date::parse(text), Date { numbers: vec![2005, 3, 21], unclear: None }, "{text}");
        }
    }

    #[test]
    fn a_date_has_only_the_parts_that_are_known() {
        for (text, numbers) in [
            ("????.??.??", &[][..]),
            ("0000-00-00", &[]),
            ("2005.??.??", &[2005]),
            ("2005-00-00", &[2005]),
            ("March 2005", &[2005, 3]),
            ("2003.12.15_13:24:03.MST", &[2003, 12, 15, 13, 24, 3]),
            ("951868799", &[2000, 2, 29, 23, 59, 59]),
        ] {
            assert_eq!(Date::parse(text), Date { numbers: numbers.into(), unclear: None }, "{text}");
        }
    }

    #[test]
    fn an_ambiguous_date_is_not_guessed() {
        for (text, numbers) in [("01/02/2005", &[2005][..]), ("spring 2005", &[2005]), ("last week", &[])] {
            assert_eq!(Date::parse(text), Date::unclear(numbers, text.into()));
        }
    }
}

//! Dates as a file gives them, and years as prose does.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// Negative before the common era.
pub type Year = i32;

const YEARS: std::ops::RangeInclusive<i64> = -20_000..=3000;
const ORDINALS: [&str; 21] = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
    "sixteenth",
    "seventeenth",
    "eighteenth",
    "nineteenth",
    "twentieth",
    "twenty-first",
];

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Date {
    pub year: Year,
    /// The month and the day.
    day: Option<[u8; 2]>,
}

impl Date {
    /// A year alone holds all its days.
    pub fn is_before(self, other: Self) -> bool {
        self.year < other.year
            || self.year == other.year && self.day.zip(other.day).is_some_and(|(own, other)| own < other)
    }
}

impl TryFrom<toml::Value> for Date {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::Integer(year) if YEARS.contains(&year) => Ok(Self { year: year as Year, day: None }),
            toml::Value::Datetime(toml::value::Datetime { date: Some(date), .. }) => {
                Ok(Self { year: date.year.into(), day: Some([date.month, date.day]) })
            }
            _ => Err("expected a date such as 1925-01-31, or a year such as 1925 or -2600, without quotes"),
        }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.day {
            Some([month, day]) => write!(f, "{:04}-{month:02}-{day:02}", self.year),
            None if self.year < 0 => write!(f, "{} BCE", -self.year),
            None => write!(f, "{}", self.year),
        }
    }
}

impl From<Year> for Date {
    fn from(year: Year) -> Self {
        Self { year, day: None }
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The years that a text names. A century stands for its first year.
pub fn years_in(text: &str) -> Vec<Year> {
    let text = text.to_lowercase().replace("twenty-first", "21st");
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let year_at = |place: usize| {
        let (word, later) = (words[place], &words[place + 1..]);
        let number = word.trim_end_matches(char::is_alphabetic).parse::<Year>().ok();
        // In "from 2600 to 2400 BCE", one era is given for both.
        let era = std::iter::once(&word).chain(later).take(5).map(|word| word.trim_start_matches(char::is_numeric));
        let era = era.into_iter().find(|word| ["bc", "bce", "ad", "ce"].contains(word));
        let is_before_era = era.is_some_and(|era| era.starts_with('b'));
        if later.first() == Some(&"century") {
            let century =
                number.or_else(|| (1..).zip(ORDINALS).find(|(_, it)| *it == word).map(|(number, _)| number))?;
            return (century < 100).then(|| if is_before_era { -100 * century } else { 100 * (century - 1) + 1 });
        }
        let year = number
            .filter(|&year| (era.is_some() || year >= 100) && year <= if is_before_era { 20_000 } else { 2100 })?;
        Some(if is_before_era { -year } else { year })
    };
    (0..words.len()).filter_map(year_at).collect()
}

#[cfg(test)]
mod tests {
    use super::years_in;

    #[test]
    fn years_are_read_from_prose() {
        assert_eq!(years_in("in Nepal, from around 1933 to 1986."), [1933, 1986]);
        assert_eq!(years_in("from around 2600 to 2400 BCE"), [-2600, -2400]);
        assert_eq!(years_in("from around 100BCE to 300CE"), [-100, 300]);
        assert_eq!(years_in("the early twentieth century; 12 March; the 3rd century BC"), [1901, -300]);
    }
}

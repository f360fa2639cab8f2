//! Reads dates in words: those that a query mentions in passing, and those given as a bound.

use std::ops::Range;

use jiff::civil::Weekday;

use super::Zone;
use super::calendar::{Direction, Unit, When, span};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const COUNTS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/// Each with its name and its short form. A lone "m" could be minutes.
const UNITS: [(Unit, &str, &str); 4] =
    [(Unit::Day, "day", "d"), (Unit::Week, "week", "w"), (Unit::Month, "month", "mo"), (Unit::Year, "year", "y")];
/// Words after which a lone month or year is a date, and not a verb or a port number.
const PREPOSITIONS: [&str; 8] = ["in", "during", "from", "since", "of", "last", "early", "late"];
/// Words around a bound that leave its days as they are.
const FILLERS: [&str; 14] = [
    "the",
    "on",
    "in",
    "during",
    "from",
    "since",
    "until",
    "end",
    "of",
    "early",
    "late",
    "morning",
    "afternoon",
    "evening",
];

const TODAY: When = When::Whole(0, Unit::Day);
const YESTERDAY: When = When::Whole(-1, Unit::Day);
const LAST_WEEK: When = When::Whole(-1, Unit::Week);

const PHRASES: [(&str, When); 10] = [
    ("day before yesterday", When::Whole(-2, Unit::Day)),
    ("yesterday", YESTERDAY),
    ("last night", When::LastNight),
    ("today", TODAY),
    ("this morning", TODAY),
    ("this week", When::Whole(0, Unit::Week)),
    ("last week", LAST_WEEK),
    ("this month", When::Whole(0, Unit::Month)),
    ("last month", When::Whole(-1, Unit::Month)),
    ("last year", When::Whole(-1, Unit::Year)),
];
/// The same for languages whose phrases are not split at spaces.
const SUBSTRINGS: [(&str, When); 12] = [
    ("昨天", YESTERDAY),
    ("昨日", YESTERDAY),
    ("어제", YESTERDAY),
    ("hôm qua", YESTERDAY),
    ("今天", TODAY),
    ("今日", TODAY),
    ("오늘", TODAY),
    ("hôm nay", TODAY),
    ("上周", LAST_WEEK),
    ("先週", LAST_WEEK),
    ("지난주", LAST_WEEK),
    ("tuần trước", LAST_WEEK),
];

pub(crate) struct Period {
    /// Unix milliseconds.
    pub span: Range<i64>,
    /// The words that named it.
    pub phrase: String,
}

fn words_of(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty()).collect()
}

/// The first period that a query mentions, taken generously.
pub(crate) fn find_period(text: &str, now: i64, zone: &Zone) -> Option<Period> {
    let text = text.to_lowercase();
    let words = words_of(&text);
    let period = |when: When, phrase| Some(Period { span: span(when.roughly(zone.date(now))?, zone)?, phrase });
    let in_words = (0..words.len()).find_map(|at| {
        let (when, used) = mention(&words[at..])?;
        period(when, words[at..at + used].join(" "))
    });
    in_words.or_else(|| {
        let (phrase, when) = SUBSTRINGS.iter().find(|(phrase, _)| !text.is_ascii() && text.contains(phrase))?;
        period(*when, (*phrase).to_owned())
    })
}

/// The calendar period that `text` names, as Unix milliseconds. All of the text must be understood, since "before
/// last week" is not "last week".
pub fn named_period(text: &str, direction: Direction, now: i64, zone: &Zone) -> Option<Range<i64>> {
    let text = text.trim().to_lowercase();
    let words = words_of(&text);
    let in_words = (0..words.len()).take_while(|&at| are_fillers(&words[..at])).find_map(|at| {
        let readings = [bound(&words[at..], direction), mention(&words[at..])];
        readings.into_iter().flatten().find(|(_, used)| are_fillers(&words[at + used..]))
    });
    let in_other_language = || SUBSTRINGS.iter().find(|(phrase, _)| *phrase == text).map(|(_, when)| *when);
    let when = in_words.map(|(when, _)| when).or_else(in_other_language)?;
    span(when.exactly(zone.date(now), direction)?, zone)
}

fn are_fillers(words: &[&str]) -> bool {
    words.iter().all(|word| FILLERS.contains(word))
}

/// What the first words say, and how many say it.
type Parsed = (When, usize);

/// Forms that are a date only where one is expected: in a query, "3d" and "march" are something else.
fn bound(words: &[&str], direction: Direction) -> Option<Parsed> {
    if let Some((count, unit, used)) = length(words) {
        return Some(match words[used..] {
            ["ago", ..] => (When::Away(-count, unit), used + 1),
            _ => (When::Away(count * direction as i64, unit), used),
        });
    }
    match *words {
        ["tomorrow", ..] => Some((When::Whole(1, Unit::Day), 1)),
        ["this", "year", ..] => Some((When::Whole(0, Unit::Year), 2)),
        ["this", name, ..] => Some((When::Weekday(weekday(name)?), 2)),
        ["next", name, ..] => {
            let day = weekday(name).map(|weekday| When::OtherWeekday(Direction::Future, weekday));
            Some((day.or(unit(name).map(|unit| When::Whole(1, unit)))?, 2))
        }
        ["on", name, ..] => Some((When::Weekday(weekday(name)?), 2)),
        ["past", name, ..] => Some((When::Since(-1, unit(name)?), 2)),
        ["in", ..] => length(&words[1..]).map(|(count, unit, used)| (When::Away(count, unit), used + 1)),
        [name, ..] => {
            let whole_month = month(name).map(|month| When::Date { year: None, month, day: None });
            Some((weekday(name).map(When::Weekday).or(whole_month)?, 1))
        }
        [] => None,
    }
}

/// "3 days" or "3d", and how many words that is.
fn length(words: &[&str]) -> Option<(i64, Unit, usize)> {
    if let [number, name, ..] = *words
        && let Some(count) = count(number)
    {
        return Some((count, unit(name)?, 2));
    }
    let (digits, suffix) = split_digits(words.first()?);
    let (unit, ..) = UNITS.iter().find(|(.., short)| *short == suffix)?;
    Some((count(digits)?, *unit, 1))
}

fn mention(words: &[&str]) -> Option<Parsed> {
    relative(words).or_else(|| absolute(words))
}

fn relative(words: &[&str]) -> Option<Parsed> {
    for (phrase, when) in PHRASES.iter().filter(|(phrase, _)| phrase.starts_with(words[0])) {
        let used = phrase.split(' ').count();
        if phrase.split(' ').eq(words.iter().copied().take(used)) {
            return Some((*when, used));
        }
    }
    match *words {
        [number, name, "ago", ..] => Some((When::Away(-count(number)?, unit(name)?), 3)),
        ["last" | "past", number, name, ..] if count(number).is_some() => {
            Some((When::Since(-count(number)?, unit(name)?), 3))
        }
        ["last" | "on", name, ..] => Some((When::OtherWeekday(Direction::Past, weekday(name)?), 2)),
        _ => None,
    }
}

fn absolute(words: &[&str]) -> Option<Parsed> {
    let word = |at: usize| words.get(at).copied().unwrap_or_default();
    if let Some(date) = iso_date(word(0)) {
        return Some((date, 1));
    }
    let of = usize::from(word(1) == "of");
    let day_first = day_of_month(word(0)).and_then(|day| Some((month(word(1 + of))?, day, 2 + of)));
    let month_first = || day_of_month(word(1)).and_then(|day| Some((month(word(0))?, day, 2)));
    if let Some((month, day, used)) = day_first.or_else(month_first) {
        let year = year(word(used));
        return Some((When::Date { year, month, day: Some(day) }, used + usize::from(year.is_some())));
    }
    if let Some(year) = year(word(1))
        && let Some(month) = month(word(0))
    {
        return Some((When::Date { year: Some(year), month, day: None }, 2));
    }
    if !PREPOSITIONS.contains(&word(0)) || day_of_month(word(2)).is_some() || year(word(2)).is_some() {
        return None;
    }
    match month(word(1)) {
        Some(month) if word(0) == "last" => Some((When::LastMonthNamed(month), 2)),
        Some(month) => Some((When::Date { year: None, month, day: None }, 2)),
        None => year(word(1)).map(|year| (When::Year(year), 2)),
    }
}

fn iso_date(word: &str) -> Option<When> {
    let (year_text, rest) = word.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    let month = month.parse().ok().filter(|month| (1..=12).contains(month))?;
    Some(When::Date { year: Some(year(year_text)?), month, day: Some(day_of_month(day.split('t').next()?)?) })
}

fn count(word: &str) -> Option<i64> {
    let spelt = || COUNTS.iter().position(|name| *name == word).map(|at| at as i64 + 1);
    if word == "a" { Some(1) } else { word.parse::<u16>().ok().map(i64::from).or_else(spelt) }
}

fn unit(word: &str) -> Option<Unit> {
    UNITS.iter().find(|(_, name, _)| *name == word.trim_end_matches('s')).map(|(unit, ..)| *unit)
}

fn weekday(word: &str) -> Option<Weekday> {
    Weekday::from_monday_zero_offset(WEEKDAYS.iter().position(|name| *name == word)? as i8).ok()
}

fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| (1970..2100).contains(year))
}

fn month(word: &str) -> Option<i8> {
    let is_named = |name: &&str| *name == word || name[..3] == *word;
    MONTHS.iter().position(is_named).map(|at| at as i8 + 1)
}

fn split_digits(word: &str) -> (&str, &str) {
    word.split_at(word.bytes().take_while(u8::is_ascii_digit).count())
}

fn day_of_month(word: &str) -> Option<i8> {
    let (digits, suffix) = split_digits(word);
    digits.parse().ok().filter(|day| (1..=31).contains(day) && ["", "st", "nd", "rd", "th"].contains(&suffix))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::DAY;

    /// Noon on Tuesday 10 March 2026.
    const NOW: i64 = 1_773_144_000_000;

    #[track_caller]
    fn check(text: &str, days_from_today: Option<(i64, i64)>) {
        let found = find_period(text, NOW, Zone::UTC)
            .map(|it| (it.span.start / DAY - NOW / DAY, it.span.end / DAY - NOW / DAY));
        assert_eq!(found, days_from_today);
    }

    #[test]
    fn relative_dates() {
        check("what broke Yesterday?", Some((-1, 0)));
        check("the bug from last week", Some((-13, 0)));
        check("three days ago", Some((-3, -2)));
        check("in the past 2 weeks", Some((-14, 1)));
        check("on Friday", Some((-4, -3)));
        check("last Tuesday", Some((-7, -6)));
        check("昨天的错误", Some((-1, 0)));
    }

    #[test]
    fn absolute_dates() {
        for text in ["2026-03-04", "at 2026-03-04T10:00Z", "4 March 2026", "from March 4th, 2026", "the 4th of mar"] {
            check(text, Some((-6, -5)));
        }
        check("February 2026", Some((-37, -9)));
        check("in December", Some((-99, -68)));
        check("during 2025", Some((-433, -68)));
    }

    /// The first and the last day.
    fn named(text: &str, direction: Direction, zone: &Zone) -> Option<String> {
        let span = named_period(text, direction, NOW, zone)?;
        Some(format!("{} {}", zone.date(span.start), zone.date(span.end - 1)))
    }

    #[test]
    fn a_bound_is_a_calendar_period() {
        let cases = [
            ("last year", "2025-01-01 2025-12-31"),
            ("Last Month", "2026-02-01 2026-02-28"),
            ("last week", "2026-03-02 2026-03-08"),
            ("上周", "2026-03-02 2026-03-08"),
            ("this week", "2026-03-09 2026-03-15"),
            ("the end of this year", "2026-01-01 2026-12-31"),
            ("next month", "2026-04-01 2026-04-30"),
            ("last night", "2026-03-09 2026-03-09"),
            ("yesterday morning", "2026-03-09 2026-03-09"),
            ("tuesday", "2026-03-10 2026-03-10"),
            ("last tuesday", "2026-03-03 2026-03-03"),
            ("next tuesday", "2026-03-17 2026-03-17"),
            ("last march", "2025-03-01 2025-03-31"),
            ("2 weeks ago", "2026-02-24 2026-02-24"),
            ("1mo ago", "2026-02-10 2026-02-10"),
            ("in 3 days", "2026-03-13 2026-03-13"),
            ("the past 2 weeks", "2026-02-24 2026-03-10"),
            ("in the past week", "2026-03-03 2026-03-10"),
            ("February 2024", "2024-02-01 2024-02-29"),
        ];
        for (text, days) in cases {
            for direction in [Direction::Past, Direction::Future] {
                assert_eq!(named(text, direction, Zone::UTC).as_deref(), Some(days), "{text}");
            }
        }
    }

    #[test]
    fn an_open_bound_goes_the_way_that_is_asked() {
        let cases = [
            ("monday", "2026-03-09", "2026-03-16"),
            ("3d", "2026-03-07", "2026-03-13"),
            ("two weeks", "2026-02-24", "2026-03-24"),
            ("4 March", "2026-03-04", "2027-03-04"),
            ("29 Feb", "2024-02-29", "2028-02-29"),
            ("june", "2025-06-30", "2026-06-30"),
        ];
        for (text, past, future) in cases {
            assert!(named(text, Direction::Past, Zone::UTC).unwrap().ends_with(past), "{text}");
            assert!(named(text, Direction::Future, Zone::UTC).unwrap().ends_with(future), "{text}");
        }
    }

    #[test]
    fn a_bound_that_is_only_partly_understood_is_refused() {
        for text in ["before last week", "not today", "3m", "-3d", "1.5d", "31 April 2026", "60000y", "the", ""] {
            assert_eq!(named(text, Direction::Past, Zone::UTC), None, "{text}");
        }
    }

    #[test]
    fn today_is_the_zones_day() {
        let kiritimati = Zone::new(|_| 14 * 3600);
        assert_eq!(named("today", Direction::Past, &kiritimati).unwrap(), "2026-03-11 2026-03-11");
        assert_eq!(find_period("what broke today", NOW, &kiritimati).unwrap().span.start, NOW - DAY / 12);
    }

    #[test]
    fn a_query_without_a_date_does_not_ask_for_the_zone() {
        let unread = Zone::new(|_| panic!("the zone was read"));
        assert!(find_period("why does the cache miss on port 8080", NOW, &unread).is_none());
    }

    #[test]
    fn other_numbers_and_words_are_not_dates() {
        for text in ["it may march on", "port 2024", "2026-13-01", "the last one", "3d models", "30 February", ""] {
            check(text, None);
        }
    }
}

//! Places what words say of a time on the calendar.
//!
//! Invariant: days are the zone's days, and weeks begin on Monday.

use std::ops::Range;

use jiff::Span;
use jiff::civil::{Date, Weekday};

use super::Zone;

/// Leap days can be this many years apart.
const YEARS_SEARCHED: i16 = 8;

/// Where to look for a date that could be on either side of today, such as "Friday" or "4 March".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Past = -1,
    Future = 1,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Day,
    Week,
    Month,
    Year,
}

/// A time as it was worded. A number counts from today, and is negative for the past.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum When {
    /// A whole day, week, month or year: "last month".
    Whole(i64, Unit),
    LastNight,
    /// One day: "2 weeks ago".
    Away(i64, Unit),
    /// From that day to today: "the past 2 weeks".
    Since(i64, Unit),
    /// The nearest such day, which may be today: "Monday".
    Weekday(Weekday),
    /// Never today: "last Monday".
    OtherWeekday(Direction, Weekday),
    Date {
        year: Option<i16>,
        month: i8,
        day: Option<i8>,
    },
    /// Never this month: "last March".
    LastMonthNamed(i8),
    Year(i16),
}

/// From the first day up to but not including the last.
type Days = Range<Date>;

impl Unit {
    fn after(self, day: Date, count: i64) -> Option<Date> {
        let span = match self {
            Self::Day => Span::new().try_days(count),
            Self::Week => Span::new().try_weeks(count),
            Self::Month => Span::new().try_months(count),
            Self::Year => Span::new().try_years(count),
        };
        day.checked_add(span.ok()?).ok()
    }

    /// The whole one that holds `day`.
    fn around(self, day: Date) -> Option<Days> {
        let first = match self {
            Self::Day => day,
            Self::Week => nearest(Weekday::Monday, day, Direction::Past)?,
            Self::Month => day.first_of_month(),
            Self::Year => day.first_of_year(),
        };
        Some(first..self.after(first, 1)?)
    }

    fn usual_days(self) -> i64 {
        match self {
            Self::Day => 1,
            Self::Week => 7,
            Self::Month => 30,
            Self::Year => 365,
        }
    }
}

fn nearest(weekday: Weekday, from: Date, direction: Direction) -> Option<Date> {
    if from.weekday() == weekday { Some(from) } else { from.nth_weekday(direction as i32, weekday).ok() }
}

fn in_year(year: i16, month: i8, day: Option<i8>) -> Option<Days> {
    let unit = if day.is_some() { Unit::Day } else { Unit::Month };
    unit.around(Date::new(year, month, day.unwrap_or(1)).ok()?)
}

impl When {
    /// The days that it means to the letter.
    pub fn exactly(self, today: Date, direction: Direction) -> Option<Days> {
        match self {
            Self::Whole(count, unit) => unit.around(unit.after(today, count)?),
            Self::LastNight => Some(today.yesterday().ok()?..today),
            Self::Away(count, unit) => Unit::Day.around(unit.after(today, count)?),
            Self::Since(count, unit) => Some(unit.after(today, count)?..today.tomorrow().ok()?),
            Self::Weekday(weekday) => Unit::Day.around(nearest(weekday, today, direction)?),
            Self::OtherWeekday(side, weekday) => Unit::Day.around(today.nth_weekday(side as i32, weekday).ok()?),
            Self::Date { year: Some(year), month, day } => in_year(year, month, day),
            Self::Date { year: None, month, day } => {
                let years = (0..=YEARS_SEARCHED).map(|step| today.year() + step * direction as i16);
                years.filter_map(|year| in_year(year, month, day)).find(|days| match direction {
                    Direction::Past => days.start <= today,
                    Direction::Future => days.end > today,
                })
            }
            Self::LastMonthNamed(month) => in_year(today.year() - i16::from(month >= today.month()), month, None),
            Self::Year(year) => Unit::Year.around(Date::new(year, 1, 1).ok()?),
        }
    }

    /// The days that somebody may have in mind. "Last week" is said of anything up to two weeks old.
    pub fn roughly(self, today: Date) -> Option<Days> {
        let (middle, reach) = match self {
            Self::LastNight => (today, -1..1),
            Self::Whole(0, Unit::Week) => (today, -6..1),
            Self::Whole(-1, Unit::Week) => (today, -13..0),
            Self::Whole(0, Unit::Month) => (today, -30..1),
            Self::Whole(-1, Unit::Month) => (today, -61..0),
            Self::Whole(-1, Unit::Year) => (today, -730..0),
            Self::Away(count, unit) => (unit.after(today, count)?, -unit.usual_days() / 2..unit.usual_days() / 2 + 1),
            _ => return self.exactly(today, Direction::Past),
        };
        Some(Unit::Day.after(middle, reach.start)?..Unit::Day.after(middle, reach.end)?)
    }
}

/// As Unix milliseconds.
pub(super) fn span(days: Days, zone: &Zone) -> Option<Range<i64>> {
    Some(zone.start_of(days.start)?..zone.start_of(days.end)?)
}

//! Instants, kept as milliseconds since 1970 and written as RFC 3339 in UTC. People see and give them in their own zone.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::{self, Date, DateTime};
use jiff::fmt::{rfc2822, strtime};
use jiff::tz::Offset;
pub use sayonce_search::Zone;
use serde::{Deserialize, Serialize, Serializer};

use super::error::Error;

pub const MINUTE: i64 = 60_000;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// Spellings that cannot be mistaken for another date. `03/04/2026` can, so it is refused.
const SPELLINGS: &[&str] = &[
    "%Y/%m/%d %H:%M:%S",
    "%Y/%m/%d %H:%M",
    "%Y/%m/%d",
    "%Y-%m-%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%B %d, %Y",
    "%b %d, %Y",
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Time(pub i64);

impl Time {
    /// Reads a number since 1970, in seconds unless it is too large for that.
    pub fn from_epoch(number: f64) -> Option<Self> {
        let milliseconds = if number.abs() < 1e11 { number * 1000.0 } else { number };
        Timestamp::from_millisecond(milliseconds as i64).ok().map(|time| Self(time.as_millisecond()))
    }

    /// The instant or the whole day that `text` spells. If it names no zone, it is in `zone`.
    pub fn span(text: &str, zone: &Zone) -> Result<Range<Self>, Error> {
        let span = parse(text.trim(), zone).ok_or_else(|| {
            let text = sayonce_text::words::shorten(text, 60);
            Error::Invalid(format!("{text:?} is not a clear date; write it as 2026-03-04 or 2026-03-04T10:30:00Z"))
        })?;
        Ok(Self(span.start)..Self(span.end))
    }

    /// The day, which prints as `2026-03-04`.
    pub fn date(self, zone: &Zone) -> Date {
        zone.date(self.0)
    }

    /// RFC 3339, with the zone's offset.
    pub fn spelled_in(self, zone: &Zone) -> String {
        match zone.offset(self.0) {
            Offset::UTC => self.to_string(),
            offset => self.timestamp().display_with_offset(offset).to_string(),
        }
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or_default()
    }
}

fn parse(text: &str, zone: &Zone) -> Option<Range<i64>> {
    let instant = |time: i64| time..time + 1;
    let exact = |time: Timestamp| instant(time.as_millisecond());
    if let Ok(time) = text.parse() {
        return Some(exact(time));
    }
    let (text_of_clock, zone) = text.strip_suffix(" UTC").map_or((text, zone), |rest| (rest, Zone::UTC));
    let Some(clock) = parse_clock(text_of_clock) else {
        return rfc2822::DateTimeParser::new().parse_timestamp(text).ok().map(exact);
    };
    let start = zone.instant(clock)?;
    if text.contains(':') || clock.time() != civil::Time::midnight() {
        return Some(instant(start));
    }
    Some(start..zone.start_of(clock.date().tomorrow().ok()?)?)
}

fn parse_clock(text: &str) -> Option<DateTime> {
    if let Ok(clock) = text.parse() {
        return Some(clock);
    }
    if let Some(clock) = SPELLINGS.iter().find_map(|spelling| parse_as(spelling, text)) {
        return Some(clock);
    }
    // Where day and month could change places, only a date that has one reading is clear.
    let [day_first, month_first] = ["%d/%m/%Y", "%m/%d/%Y"]
        .map(|date| ["", " %H:%M", " %H:%M:%S"].iter().find_map(|clock| parse_as(&format!("{date}{clock}"), text)));
    if day_first.is_some() && month_first.is_some() && day_first != month_first {
        return None;
    }
    day_first.or(month_first)
}

fn parse_as(spelling: &str, text: &str) -> Option<DateTime> {
    let clock = strtime::parse(spelling, text).ok()?.to_datetime().ok()?;
    (clock.year() >= 1970).then_some(clock)
}

impl FromStr for Time {
    type Err = Error;

    /// A time without a zone is taken as UTC.
    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self::span(text, Zone::UTC)?.start)
    }
}

impl TryFrom<String> for Time {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.timestamp().fmt(formatter)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_spellings_meet() {
        let spellings = [
            "2026-03-04",
            "2026-03-04T01:00:00+01:00",
            "2026-03-04 00:00:00",
            "2026/03/04",
            "2026-3-4",
            "4 March 2026",
            "Mar 4, 2026",
            "Wed, 04 Mar 2026 00:00:00 GMT",
        ];
        for spelling in spellings {
            assert_eq!(spelling.parse::<Time>().unwrap().to_string(), "2026-03-04T00:00:00Z", "{spelling}");
        }
    }

    #[test]
    fn a_day_past_the_twelfth_settles_the_order() {
        for spelling in ["25/03/2026", "3/25/2026", "3/25/2026 10:30", "25.03.2026"] {
            assert_eq!(spelling.parse::<Time>().unwrap().date(Zone::UTC).to_string(), "2026-03-25", "{spelling}");
        }
    }

    #[test]
    fn a_date_without_a_zone_is_in_the_given_one() {
        let tokyo = Zone::new(|_| 9 * 3600);
        let cases = [
            ("2026-03-04", "2026-03-03T15:00:00Z", DAY),
            ("4 March 2026", "2026-03-03T15:00:00Z", DAY),
            ("2026-03-04 UTC", "2026-03-04T00:00:00Z", DAY),
            ("2026-03-04 00:00", "2026-03-03T15:00:00Z", 1),
            ("2026-03-04T10:30:00Z", "2026-03-04T10:30:00Z", 1),
        ];
        for (text, start, length) in cases {
            let span = Time::span(text, &tokyo).unwrap();
            assert_eq!((span.start.to_string().as_str(), span.end.0 - span.start.0), (start, length), "{text}");
        }
    }

    #[test]
    fn an_ambiguous_date_is_refused() {
        for spelling in ["03/04/2026", "03/04/26", "soon"] {
            assert!(spelling.parse::<Time>().is_err(), "{spelling}");
        }
    }
}

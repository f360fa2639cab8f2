//! Where the user's days begin and end.
//!
//! Invariant: the host is asked for an offset only when a date is really read or shown, since its answer may be slow.

use std::fmt;
use std::rc::Rc;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

pub(crate) const DAY: i64 = 86_400_000;

/// A time zone. Instants are Unix milliseconds.
#[derive(Clone)]
pub struct Zone(Option<Rc<dyn Fn(i64) -> i32>>);

fn timestamp(time: i64) -> Timestamp {
    Timestamp::from_millisecond(time).unwrap_or_default()
}

impl Zone {
    pub const UTC: &'static Self = &Self(None);

    /// `utc_offset` gives the seconds by which clocks are ahead of UTC at an instant.
    pub fn new(utc_offset: impl Fn(i64) -> i32 + 'static) -> Self {
        Self(Some(Rc::new(utc_offset)))
    }

    pub fn offset(&self, time: i64) -> Offset {
        let seconds = self.0.as_ref().map_or(0, |utc_offset| utc_offset(time));
        Offset::from_seconds(seconds).unwrap_or(Offset::UTC)
    }

    pub fn date(&self, time: i64) -> Date {
        self.offset(time).to_datetime(timestamp(time)).date()
    }

    /// When clocks show `clock`: the first time if they do so twice, and after the jump if they skip it.
    pub fn instant(&self, clock: DateTime) -> Option<i64> {
        let at = |offset: Offset| offset.to_timestamp(clock).ok().map(|time| time.as_millisecond());
        let roughly = at(Offset::UTC)?;
        let earlier = self.offset(roughly - DAY);
        let later = self.offset(roughly + DAY);
        let is_in_force = |offset: &Offset| at(*offset).is_some_and(|time| self.offset(time) == *offset);
        at([earlier, later].into_iter().find(is_in_force).unwrap_or(earlier))
    }

    pub fn start_of(&self, day: Date) -> Option<i64> {
        self.instant(day.into())
    }
}

impl fmt::Debug for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if self.0.is_some() { "local" } else { "UTC" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: i64 = DAY / 24;

    #[test]
    fn a_day_begins_at_its_first_instant_however_clocks_change() {
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let before = dice.i32(-44..=52) * 900;
            let after = before + dice.choice([-3600, -1800, 0, 1800, 3600]).unwrap();
            let day = Date::constant(2026, 3, 8);
            let midnight = Zone::UTC.start_of(day).unwrap() - i64::from(before) * 1000;
            let change = midnight + dice.i64(-30..30) * HOUR;
            let zone = Zone::new(move |time| if time < change { before } else { after });
            let start = zone.start_of(day).unwrap();
            assert_eq!([zone.date(start - 1), zone.date(start)], [day.yesterday().unwrap(), day], "{before} {after}");
        }
    }
}

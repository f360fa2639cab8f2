//! The fields of one row, as people and other programs spell them.
//!
//! Invariant: a value is read as what it clearly means, or refused by name. Null and blank mean absent.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail};
use sayonce_memory::record::time::{Time, Zone};
use sayonce_text::front_matter;
pub use sayonce_text::front_matter::is_same_name;
use sayonce_text::words::shorten;
use serde_json::{Map, Value};

use crate::context::config::parse_flag;

/// As seconds since 1970 a smaller number is before 1973, so it is more likely a year or a spreadsheet's day.
const MIN_EPOCH: f64 = 1e8;
/// The year 2100. A number that would be later counts something else.
const LATEST_EPOCH: Time = Time(4_102_444_800_000);
/// Past this, a float skips whole numbers.
const MAX_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Each field is taken once, so that those left over can be named.
#[derive(Default)]
pub struct Fields(Vec<(String, Value)>);

fn shape(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    }
}

pub fn as_text(name: &str, value: Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text),
        // The parser has rounded it.
        Value::Number(number) if number.is_f64() && number.as_f64().is_some_and(|it| it.abs() > MAX_EXACT) => {
            bail!("{name} has more digits than a number can keep; put it in quotes")
        }
        Value::Number(number) => Ok(number.to_string()),
        other => bail!("{name} is {}; give it as text", shape(&other)),
    }
}

/// A date in words or figures, or a number since 1970.
pub fn as_time(text: &str) -> Result<Time> {
    let is_figures = text.bytes().all(|byte| byte.is_ascii_digit());
    // As milliseconds, 202603041030 would be in 1976 and 20260304103000 in 2612.
    if is_figures && matches!(text.len(), 12 | 14) && matches!(&text[..2], "19" | "20") {
        return Ok(format!("{}T{}", &text[..8], &text[8..]).parse()?);
    }
    let epoch = text.parse().ok().filter(|number| *number >= MIN_EPOCH).and_then(Time::from_epoch);
    Ok(epoch.filter(|time| *time < LATEST_EPOCH).map_or_else(|| text.parse(), Ok)?)
}

impl From<Map<String, Value>> for Fields {
    fn from(map: Map<String, Value>) -> Self {
        let is_absent = |value: &Value| value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
        Self(map.into_iter().filter(|(_, value)| !is_absent(value)).collect())
    }
}

impl Fields {
    /// Where a key stands twice, the first counts.
    pub fn of_front_matter(text: &str) -> Self {
        let mut map = Map::new();
        for (key, value) in front_matter::foreign_values(text) {
            map.entry(key).or_insert(value);
        }
        map.into()
    }

    pub fn of(value: Value) -> Result<Self> {
        match value {
            Value::Object(map) => Ok(map.into()),
            other => bail!("it is {}, where an object should stand", shape(&other)),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// The first of `names` that the row has, with its own spelling.
    pub fn take(&mut self, names: &[&str]) -> Option<(String, Value)> {
        let at = names.iter().find_map(|name| self.names().position(|own| is_same_name(own, name)))?;
        Some(self.0.remove(at))
    }

    pub fn text(&mut self, names: &[&str]) -> Result<Option<String>> {
        self.take(names).map(|(name, value)| as_text(&name, value)).transpose()
    }

    pub fn required(&mut self, names: &[&str]) -> Result<String> {
        let text = self.text(names)?;
        text.with_context(|| {
            let others = self.names().collect::<Vec<_>>().join(", ");
            let only = if others.is_empty() { "".into() } else { format!(" (it has {})", shorten(&others, 100)) };
            format!("`{}` is missing or blank{only}", names[0])
        })
    }

    /// One of an enum's names.
    pub fn choice<T: std::str::FromStr<Err = sayonce_memory::Error>>(&mut self, names: &[&str]) -> Result<Option<T>> {
        Ok(self.text(names)?.map(|text| text.parse()).transpose()?)
    }

    pub fn number(&mut self, names: &[&str]) -> Result<Option<f64>> {
        let refusal = |text: &str| format!("{} is {:?}; give a number", names[0], shorten(text, 60));
        self.text(names)?.map(|text| text.trim().parse().ok().with_context(|| refusal(&text))).transpose()
    }

    pub fn flag(&mut self, names: &[&str]) -> Result<bool> {
        match self.take(names) {
            None => Ok(false),
            Some((_, Value::Bool(flag))) => Ok(flag),
            Some((name, value)) => {
                let text = as_text(&name, value)?;
                parse_flag(&text).with_context(|| format!("{name} is {:?}; give true or false", shorten(&text, 60)))
            }
        }
    }

    /// A lone value is a list of one.
    pub fn values(&mut self, names: &[&str]) -> Vec<Value> {
        match self.take(names) {
            Some((_, Value::Array(values))) => values,
            other => Vec::from_iter(other.map(|(_, value)| value)),
        }
    }

    pub fn list(&mut self, names: &[&str]) -> Result<Vec<String>> {
        let values = self.values(names).into_iter().filter(|value| !value.is_null());
        let texts = values.map(|value| as_text(&format!("an entry of {}", names[0]), value));
        texts.filter(|text| !text.as_ref().is_ok_and(|text| text.trim().is_empty())).collect()
    }

    pub fn time(&mut self, names: &[&str]) -> Result<Option<Time>> {
        self.text(names)?.map(|text| as_time(text.trim())).transpose()
    }

    /// Like `time`, where a person may have written it: a bare date is the whole of their day.
    pub fn day_or_time(&mut self, zone: &Zone, names: &[&str]) -> Result<Option<RangeInclusive<Time>>> {
        let Some(text) = self.text(names)? else { return Ok(None) };
        let time = as_time(text.trim())?;
        Ok(Some(match Time::span(&text, zone) {
            Ok(day) if day.end.0 - day.start.0 > 1 => day.start..=Time(day.end.0 - 1),
            _ => time..=time,
        }))
    }
}

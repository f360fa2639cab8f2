//! Checks a setting's name and value.

use anyhow::{Context, Result, bail};
use sayonce_text::words::shorten;
use toml_edit::Value;

use super::keys::{self, Key, Shape};

const FLAG_SPELLINGS: &[(bool, &[&str])] =
    &[(true, &["true", "on", "yes", "1"]), (false, &["false", "off", "no", "0"])];

const MAX_TEXT_BYTES: usize = 4096;

fn is_plain_url(text: &str) -> bool {
    let rest = text.strip_prefix("https://").or(text.strip_prefix("http://")).unwrap_or_default();
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"@?#\\".contains(&byte);
    (1..=MAX_TEXT_BYTES).contains(&rest.len()) && !rest.starts_with('/') && rest.bytes().all(is_plain)
}

fn is_variable_name(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_';
    (1..=100).contains(&text.len()) && text.bytes().all(is_allowed) && sayonce_text::redact::screen(text) == text
}

pub fn parse_flag(text: &str) -> Option<bool> {
    let is_spelled = |spellings: &[&str]| spellings.iter().any(|it| it.eq_ignore_ascii_case(text.trim()));
    FLAG_SPELLINGS.iter().find(|(_, spellings)| is_spelled(spellings)).map(|(flag, _)| *flag)
}

impl Key {
    pub fn named(name: &str) -> Result<&'static Self> {
        let wanted = name.trim().replace('-', "_");
        let found = keys::ALL.iter().find(|key| key.name.eq_ignore_ascii_case(&wanted));
        found.with_context(|| format!("{:?} is no setting; `sayonce config` lists them", shorten(name, 60)))
    }

    /// The value that `text` spells, if this setting can have it.
    pub fn parse(&self, text: &str) -> Result<Value> {
        let text = text.trim();
        let (value, wanted) = match self.shape {
            Shape::Flag => (parse_flag(text).map(Value::from), "true or false".to_owned()),
            Shape::Number(min, max) => {
                let number = text.parse().ok().filter(|number| (min..=max).contains(number));
                (number.map(|number| i64::from(number).into()), format!("a whole number from {min} to {max}"))
            }
            Shape::Choice(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text));
                (choice.map(|&choice| choice.into()), format!("one of {}", choices.join(", ")))
            }
            Shape::Text => {
                let fits = text.len() <= MAX_TEXT_BYTES && !text.contains(char::is_control);
                (fits.then(|| text.into()), format!("one line of at most {MAX_TEXT_BYTES} bytes"))
            }
            // What is refused here may be a key, so it is not repeated.
            Shape::Url if text.is_empty() || is_plain_url(text) => return Ok(text.trim_end_matches('/').into()),
            Shape::Url => bail!(
                "{} takes an address such as http://localhost:11434/v1, with no key, user or query in it",
                self.name
            ),
            Shape::Variable if is_variable_name(text) => return Ok(text.into()),
            Shape::Variable => bail!(
                "{} takes the name of a variable in capitals, such as OPENAI_API_KEY, and never the key itself",
                self.name
            ),
        };
        match value {
            Some(value) => Ok(value),
            None => bail!("{} cannot be {:?}; give {wanted}", self.name, shorten(text, 60)),
        }
    }
}

/// A value as it would be typed on the command line.
pub fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => text.value().clone(),
        Value::Integer(number) => number.value().to_string(),
        other => other.clone().decorated("", "").to_string(),
    }
}

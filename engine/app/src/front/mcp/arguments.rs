//! Checks a call's arguments against its tool. What is plainly meant is accepted; the rest is refused with the mend.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use sayonce_memory::record::examples;
use sayonce_text::words::shorten;
use serde_json::Value;

use super::tools::{Shape, Tool};

/// Every value has the shape that its parameter declares.
pub struct Arguments(BTreeMap<&'static str, Value>);

impl Shape {
    fn accept(self, value: Value) -> Option<Value> {
        match (self, value) {
            (Self::Text, text @ Value::String(_)) | (Self::Flag, text @ Value::Bool(_)) => Some(text),
            (Self::Texts, Value::String(one)) => {
                Some(serde_json::from_str::<Vec<String>>(&one).unwrap_or(vec![one]).into())
            }
            (Self::Texts, Value::Array(all)) => all.iter().all(Value::is_string).then(|| all.into()),
            (Self::Examples, Value::Array(all)) => Some(all.into()),
            (Self::Examples, Value::String(one)) => {
                Some(serde_json::from_str::<Vec<Value>>(&one).unwrap_or(vec![one.into()]).into())
            }
            (Self::Examples, one @ Value::Object(_)) => Some(vec![one].into()),
            (Self::Count, Value::Number(number)) => number.as_u64().map(Value::from),
            (Self::Count, Value::String(text)) => text.trim().parse::<u64>().ok().map(Value::from),
            (Self::Flag, Value::String(text)) => text.parse::<bool>().ok().map(Value::from),
            (Self::Choice(names), Value::String(text)) => {
                names.iter().find(|name| name.eq_ignore_ascii_case(text.trim())).map(|&name| name.into())
            }
            _ => None,
        }
    }

    fn wanted(self) -> String {
        match self {
            Self::Text => "a string".into(),
            Self::Texts => "a list of strings".into(),
            Self::Examples => "a list of calls, as check_reference shows them".into(),
            Self::Count => "a whole number, 0 or more".into(),
            Self::Flag => "true or false".into(),
            Self::Choice(names) => format!("one of: {}", names.join(", ")),
        }
    }
}

impl Arguments {
    pub fn check(tool: &Tool, given: Value) -> Result<Self> {
        let usage = || {
            let names =
                tool.parameters.iter().map(|it| format!("{}{}", it.name, if it.is_required { "" } else { "?" }));
            format!("call {}({})", tool.name, names.collect::<Vec<_>>().join(", "))
        };
        let given = match given {
            Value::Object(fields) => fields,
            Value::Null => Default::default(),
            _ => bail!("the arguments must be an object; {}", usage()),
        };
        let mut values = BTreeMap::new();
        for (name, value) in given {
            let parameter = tool.parameters.iter().find(|parameter| parameter.name == name);
            let parameter =
                parameter.with_context(|| format!("there is no argument {:?}; {}", shorten(&name, 40), usage()))?;
            // Models fill optional arguments with these.
            if value.is_null() || (value == "" && !parameter.is_required) {
                continue;
            }
            let value = parameter
                .shape
                .accept(value)
                .with_context(|| format!("{name} must be {}", parameter.shape.wanted()))?;
            values.insert(parameter.name, value);
        }
        let is_given =
            |name| values.get(name).is_some_and(|it: &Value| it.as_str().is_none_or(|text| !text.trim().is_empty()));
        if let Some(missing) = tool.parameters.iter().find(|it| it.is_required && !is_given(it.name)) {
            bail!("{} is missing or blank; {}", missing.name, usage());
        }
        Ok(Self(values))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.0.get(name)?.as_str().map(String::from)
    }

    pub fn required(&self, name: &str) -> String {
        self.text(name).unwrap_or_default()
    }

    pub fn texts(&self, name: &str) -> Vec<&str> {
        self.0.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
    }

    /// `None` for an empty list too, with which models fill optional arguments.
    pub fn examples(&self, name: &str) -> Result<Option<Vec<Value>>> {
        let Some(given) = self.0.get(name).and_then(Value::as_array).filter(|all| !all.is_empty()) else {
            return Ok(None);
        };
        let read = |example: &Value| example.as_str().map_or_else(|| Ok(example.clone()), examples::typed);
        Ok(Some(given.iter().map(read).collect::<Result<_, _>>()?))
    }

    /// A result must fit in the model's context, so a count has a ceiling.
    pub fn count(&self, name: &str, default: usize, max: usize) -> Result<usize> {
        match self.0.get(name).and_then(Value::as_u64) {
            Some(count) if count > max as u64 => {
                bail!("{name} can be at most {max}; ask for fewer, or use recall's filters")
            }
            Some(0) if name == "limit" => bail!("limit must be at least 1"),
            count => Ok(count.map_or(default, |count| count as usize)),
        }
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.0.get(name)?.as_bool()
    }

    pub fn choice<T: FromStr>(&self, name: &str) -> Option<T> {
        self.text(name)?.parse().ok()
    }
}

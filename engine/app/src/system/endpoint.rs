//! Calls an HTTP API that the user has set up, trying again as its makers' own clients do.
//!
//! Invariant: a key is read from the environment for each call, goes to that one URL, and is in no message.

use std::fmt;
use std::rc::Rc;

use anyhow::{Result, anyhow, bail};
use sayonce_text::redact;
use sayonce_text::words::{one_line, shorten};
use serde_json::Value;

use super::host::{Host, HttpRequest, HttpResponse};
use super::json;

const MAX_REPLY_BYTES: u32 = 32 * 1024 * 1024;
const FIRST_PAUSE_MS: u32 = 500;
/// A server that asks for a longer pause is left alone until the next run.
const LONGEST_PAUSE_MS: u32 = 60_000;

#[derive(Debug, Clone, Copy)]
pub struct Patience {
    /// For all tries and the pauses between them.
    pub timeout_ms: u32,
    pub retries: u32,
}

impl Patience {
    pub const BATCH: Self = Self { timeout_ms: 120_000, retries: 2 };

    pub const fn once(timeout_ms: u32) -> Self {
        Self { timeout_ms, retries: 0 }
    }
}

pub fn header<'a>(response: &'a HttpResponse, name: &str) -> Option<&'a str> {
    response.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.trim())
}

/// The scheme, host and port.
pub fn origin(url: &str) -> &str {
    let start = url.find("://").map_or(0, |at| at + 3);
    &url[..url[start..].find(['/', '?', '#']).map_or(url.len(), |length| start + length)]
}

pub fn fits_a_header(secret: &str) -> bool {
    !secret.is_empty() && secret.bytes().all(|byte| byte.is_ascii_graphic())
}

fn is_passing(response: &HttpResponse) -> bool {
    let is_out_of_credit = || memchr::memmem::find(&response.body, b"insufficient_quota").is_some();
    matches!(response.status, 408 | 409 | 429 | 500..) && !is_out_of_credit() && !is_too_long(response)
}

/// Servers agree on no status for a text that their model cannot hold: llama.cpp has answered 500.
fn is_too_long(response: &HttpResponse) -> bool {
    let said = String::from_utf8_lossy(&response.body).to_ascii_lowercase();
    let signs = ["too large", "too long", "context length", "context size", "tokens", "batch size"];
    response.status == 413 || matches!(response.status, 400 | 422 | 500) && signs.iter().any(|it| said.contains(it))
}

fn pause_asked_for(response: &HttpResponse) -> Option<u32> {
    let number = |name| header(response, name)?.parse::<f64>().ok();
    number("retry-after-ms").or(number("retry-after").map(|seconds| seconds * 1000.0)).map(|pause| pause as u32)
}

/// Sends `request`, and again after a failure that may pass.
pub fn exchange(host: &dyn Host, request: &HttpRequest, patience: Patience) -> Result<HttpResponse, String> {
    let deadline = host.now() + i64::from(patience.timeout_ms);
    let time_left = || (deadline - host.now()).clamp(1, patience.timeout_ms.max(1).into()) as u32;
    let mut tries = 0;
    loop {
        let outcome = host.fetch(&HttpRequest { timeout_ms: time_left(), ..request.clone() });
        let pause = outcome.as_ref().ok().and_then(pause_asked_for).unwrap_or(FIRST_PAUSE_MS << tries);
        let is_final = outcome.as_ref().is_ok_and(|response| !is_passing(response));
        if is_final || tries == patience.retries || pause > LONGEST_PAUSE_MS || pause >= time_left() {
            return outcome;
        }
        host.sleep(pause);
        tries += 1;
    }
}

/// An answer that is no success.
#[derive(Debug)]
pub struct Refusal {
    pub status: u16,
    pub is_too_long: bool,
    message: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

pub struct Endpoint {
    host: Rc<dyn Host>,
    url: String,
    key_variable: String,
    /// The header that carries the key, and what stands before the key in it.
    pub key_header: (&'static str, &'static str),
    pub headers: &'static [(&'static str, &'static str)],
}

impl Endpoint {
    pub fn new(host: Rc<dyn Host>, url: &str, key_variable: &str) -> Self {
        let url = url.trim_end_matches('/').to_owned();
        let key_variable = key_variable.to_owned();
        Self { host, url, key_variable, key_header: ("authorization", "Bearer "), headers: &[] }
    }

    /// People give a server's address, its base URL or the whole URL of `route`.
    fn url_of(&self, route: &str) -> String {
        match self.url.as_str() {
            url if url.ends_with(route) => url.to_owned(),
            url if url == origin(url) => format!("{url}/v1{route}"),
            url => format!("{url}{route}"),
        }
    }

    /// The error is a [`Refusal`] if the server answered with one.
    pub fn post(&self, route: &str, body: &Value, patience: Patience) -> Result<Value> {
        let url = self.url_of(route);
        let variable = &self.key_variable;
        let key = self.host.variable(variable).map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        if key.as_ref().is_some_and(|key| !fits_a_header(key)) {
            bail!("{variable} holds spaces or other characters that no key has; set it to the key alone");
        }
        let fixed = self.headers.iter().chain(&[("content-type", "application/json")]);
        let mut headers: Vec<_> = fixed.map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        headers.extend(key.iter().map(|key| (self.key_header.0.to_owned(), format!("{}{key}", self.key_header.1))));
        let method = "POST".into();
        let body = body.to_string().into_bytes();
        let request =
            HttpRequest { method, url: url.clone(), headers, body, timeout_ms: 0, max_bytes: MAX_REPLY_BYTES };
        let response = exchange(&*self.host, &request, patience)
            .map_err(|cause| anyhow!("no answer from {url} ({cause}); check that the server is running"))?;
        let reply = json::parse_leniently::<Value>(&response.body);
        if (200..300).contains(&response.status) {
            return reply.map_err(|_| anyhow!("{url} did not answer with JSON; check the URL"));
        }
        let reply = reply.unwrap_or_default();
        let text = String::from_utf8_lossy(&response.body);
        let said = [&reply["error"]["message"], &reply["error"], &reply["message"]].into_iter().find_map(Value::as_str);
        let said = key.iter().fold(said.unwrap_or(&text).to_owned(), |said, key| said.replace(key, "[key]"));
        let mend = match response.status {
            401 | 403 if key.is_none() => format!("set {variable} to the key"),
            401 | 403 => format!("check the key in {variable}"),
            300..=399 | 404 | 405 => "check the URL and the model's name".into(),
            429 => "check the account's limits and credit".into(),
            _ => "check the server and the model's name".into(),
        };
        let said = one_line(&redact::screen(&said));
        let message = format!("{url} answered {} ({}); {mend}", response.status, shorten(&said, 160));
        bail!(Refusal { status: response.status, is_too_long: is_too_long(&response), message })
    }
}

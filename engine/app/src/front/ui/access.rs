//! Decides who may use the dashboard.
//!
//! The token is the first part of every path, not a cookie: a browser sends a cookie to every port of a host.

use std::cell::Cell;

use super::{ADDRESS, Request};
use crate::system::host::Host;

pub struct Access {
    token: String,
    /// Stands for the token once. The browser is started with it, since other users can read a command line.
    ticket: Cell<Option<String>>,
}

pub enum Admission<'a> {
    /// With the rest of the path.
    Granted(&'a str),
    /// To the page's own address.
    Redirected,
    Refused(&'static str),
}

fn secret(host: &dyn Host) -> String {
    let mut bytes = [0; 16];
    host.random(&mut bytes);
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Takes as long wherever the first difference is.
fn is_same(given: &str, secret: &str) -> bool {
    given.len() == secret.len() && given.bytes().zip(secret.bytes()).fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
}

/// Any port will do, so that the dashboard works through `ssh -L`.
fn is_loopback(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    (name == ADDRESS || name.eq_ignore_ascii_case("localhost")) && port.parse::<u16>().is_ok()
}

impl Access {
    pub fn new(host: &dyn Host) -> Self {
        Self { token: secret(host), ticket: Cell::new(None) }
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn issue_ticket(&self, host: &dyn Host) -> String {
        let ticket = secret(host);
        self.ticket.set(Some(ticket.clone()));
        ticket
    }

    fn redeem(&self, given: &str) -> bool {
        let mut ticket = self.ticket.take();
        let is_redeemed = ticket.take_if(|ticket| is_same(given, ticket)).is_some();
        self.ticket.set(ticket);
        is_redeemed
    }

    pub fn admit<'a>(&self, request: &'a Request) -> Admission<'a> {
        let Some(host) = request.header("host").filter(|host| is_loopback(host)) else {
            return Admission::Refused("the dashboard answers only as 127.0.0.1 or localhost");
        };
        if request.header("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Admission::Refused("the dashboard answers only its own page");
        }
        let path = request.target.split('?').next().and_then(|path| path.strip_prefix('/')).unwrap_or_default();
        match path.split_once('/') {
            Some((token, rest)) if is_same(token, &self.token) => Admission::Granted(rest),
            Some((ticket, "")) if self.redeem(ticket) => Admission::Redirected,
            None if is_same(path, &self.token) => Admission::Redirected,
            _ => Admission::Refused("this address lacks the token; open the one that `sayonce ui` printed"),
        }
    }
}

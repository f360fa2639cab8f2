//! The dashboard, without its socket: a host listens on loopback and hands each request here.
//!
//! Invariant: without this run's token nothing is served, not even the page. Nothing else is kept between requests, so
//! each one sees what other processes have written.

mod access;
mod assets;
mod inbox;
mod memories;
mod projects;
mod routes;
mod rules;
mod sessions;
mod sharing;

use std::cell::Cell;

use anyhow::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use self::access::{Access, Admission};
use super::console::Console;
use crate::system::home::Home;
use crate::system::host::{Platform, Process};
use crate::system::json;
use crate::system::reporter::Reporter;

/// The only address that a host may listen on.
pub const ADDRESS: &str = "127.0.0.1";
/// A host keeps no more of a body once it is longer than this, and hands over what it has.
pub const MAX_BODY_BYTES: usize = 2 * 1024 * 1024;

/// The page may load and call only its own server, and can make no markup from text.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'; trusted-types 'none'";
const HEADERS: &[(&str, &str)] = &[
    ("content-security-policy", POLICY),
    ("cache-control", "no-store"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

#[derive(Debug, Default, Deserialize)]
pub struct Request {
    pub method: String,
    /// The path, with its query if it has one.
    pub target: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    #[serde(skip)]
    pub body: Vec<u8>,
}

pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

impl Request {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }
}

impl Response {
    fn new(status: u16, content_type: &str, body: String) -> Self {
        let headers = HEADERS.iter().map(|&(name, value)| (name, value.to_owned()));
        let content_type = ("content-type", format!("{content_type}; charset=utf-8"));
        Self { status, headers: headers.chain([content_type]).collect(), body }
    }

    fn json(status: u16, value: &Value) -> Self {
        Self::new(status, "application/json", json::line(value))
    }

    fn refusal(status: u16, cause: &str) -> Self {
        Self::json(status, &json!({ "error": cause }))
    }

    fn failure(home: &Home, error: &Error) -> Self {
        let status = match error.downcast_ref() {
            Some(sayonce_memory::Error::NotFound(_)) => 404,
            None | Some(sayonce_memory::Error::Invalid(_)) => 400,
            Some(_) => 500,
        };
        Self::refusal(status, &super::hints::Hints::spelled(&*home.host, &format!("{error:#}")))
    }
}

pub struct Dashboard {
    home: Home,
    folder: String,
    access: Access,
    port: Cell<u16>,
    is_json: bool,
    may_open_browser: bool,
}

impl Dashboard {
    pub(crate) fn new(home: Home, folder: String, port: u16, is_json: bool, may_open_browser: bool) -> Self {
        Self { access: Access::new(&*home.host), home, folder, port: Cell::new(port), is_json, may_open_browser }
    }

    /// The port to listen on; 0 for any that is free.
    pub fn port(&self) -> u16 {
        self.port.get()
    }

    fn console(&self) -> Console {
        Console::new(self.home.host.clone(), self.is_json)
    }

    /// Tells the user. The host then exits with code 1.
    pub fn cannot_listen(&self, cause: &str) {
        let port = self.port();
        self.console().remark(&format!("error: cannot listen on {ADDRESS}:{port}: {cause}; choose another --port"));
    }

    /// Tells the user where the dashboard is, and opens it.
    pub fn listening(&self, port: u16) {
        self.port.set(port);
        let console = self.console();
        let host = &self.home.host;
        let url = format!("http://{ADDRESS}:{port}/{}/", self.access.token());
        console.emit(|| json!({ "url": url }), || vec![url.clone()]);
        if !console.is_interactive() {
            return;
        }
        console.remark("The dashboard is at this address, which works until you press Ctrl-C.");
        if self.may_open_browser {
            let opener: &[&str] = match host.platform() {
                Platform::Linux => &["xdg-open"],
                Platform::MacOs => &["open"],
                Platform::Windows => &["rundll32", "url.dll,FileProtocolHandler"],
            };
            let url = format!("http://{ADDRESS}:{port}/{}/", self.access.issue_ticket(&**host));
            let command = opener.iter().map(|word| word.to_string()).chain([url]).collect();
            if host.detach(&Process { command, ..Process::default() }).is_err() {
                console.remark("No browser could be started; open the address in one.");
            }
        }
    }

    pub fn respond(&self, request: &Request) -> Response {
        let path = match self.access.admit(request) {
            Admission::Granted(path) => path,
            Admission::Refused(cause) => return Response::refusal(403, cause),
            Admission::Redirected => {
                let mut response = Response::new(303, "text/plain", String::new());
                response.headers.push(("location", format!("/{}/", self.access.token())));
                return response;
            }
        };
        match (request.method.as_str(), assets::find(path), path.strip_prefix("api/").and_then(routes::find)) {
            ("GET", Some((content_type, text)), _) => Response::new(200, content_type, text.to_owned()),
            ("POST", _, Some(route)) => self.call(route, request),
            (_, None, None) => Response::refusal(404, "there is no such page or route"),
            _ => Response::refusal(405, "pages take GET, and routes take POST"),
        }
    }

    fn call(&self, route: &routes::Route, request: &Request) -> Response {
        if request.body.len() > MAX_BODY_BYTES {
            return Response::refusal(413, &format!("the request is past the limit of {MAX_BODY_BYTES} bytes"));
        }
        if !request.header("content-type").is_some_and(|it| it.to_ascii_lowercase().starts_with("application/json")) {
            return Response::refusal(415, "send a JSON object, with Content-Type: application/json");
        }
        let folder = crate::system::home::followed_folder(&*self.home.host, &self.folder);
        match route.call(&self.home, &folder, &request.body) {
            Ok(value) => Response::json(200, &value),
            Err(error) => Response::failure(&self.home, &error),
        }
    }
}

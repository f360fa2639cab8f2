//! Finds passwords that only their position gives away: in a URL, a connection string, `.netrc` or `.pgpass`.
//!
//! Invariant: the user name and the host stay, since they are what makes the text worth remembering.

use std::ops::Range;

use memchr::memmem;

use super::{head, listed, run_len, runs, shape, span, tail};

const MAX_AUTHORITY_BYTES: usize = 512;

pub(super) fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    secrets.extend(memmem::find_iter(text.as_bytes(), "://").filter_map(|at| in_url(text, at + 3)));
    secrets.extend(memmem::find_iter(text.as_bytes(), "uth").filter_map(|at| in_pair(text, at + 3)));

    let mut passwords = Vec::new();
    for word in runs(text, |b| b.is_ascii_graphic() && !b"\"'`".contains(&b)).map(|word| &text[word]) {
        if word.len() <= MAX_AUTHORITY_BYTES && word.contains(':') && !word.contains("://") {
            passwords.extend(in_address(word).or_else(|| in_pgpass(word)));
        }
    }
    passwords.extend(memmem::find_iter(text.as_bytes(), "jdbc:oracle:").filter_map(|at| in_jdbc(&text[at..])));
    passwords.extend(memmem::find_iter(text.as_bytes(), "machine").filter_map(|at| in_netrc(&text[at..])));
    passwords.extend(memmem::find_iter(text.as_bytes(), "default").filter_map(|at| in_netrc(&text[at..])));
    passwords.extend(memchr::memchr_iter(b'=', text.as_bytes()).filter_map(|at| in_connection_string(text, at)));
    passwords.retain(|password| !shape::is_placeholder(password));
    secrets.extend(passwords.into_iter().map(|password| span(text, password)));
}

fn in_url(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = head(&text[start..], MAX_AUTHORITY_BYTES);
    let url = &rest[..run_len(rest, |c| !c.is_whitespace() && !"\"'`<>".contains(c))];
    // People leave `@` and `/` unescaped in passwords, so the password ends where something like a host follows.
    let precedes_host = |at: &usize| {
        let (host, rest) =
            url[at + 1..].split_at(run_len(&url[at + 1..], |c| c.is_alphanumeric() || ".-_:".contains(c)));
        (host.contains(['.', ':']) || host == "localhost") && !rest.starts_with('@')
    };
    let userinfo = &url[..url.match_indices('@').map(|(at, _)| at).find(precedes_host).or_else(|| url.rfind('@'))?];
    let Some((user, password)) = userinfo.split_once(':') else {
        return (!userinfo.contains('/') && shape::looks_random(userinfo)).then_some(start..start + userinfo.len());
    };
    let is_port = password.split_once(['/', '?', ',']).is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    (!user.contains(['/', '[']) && !is_port && !password.contains("://") && !shape::is_placeholder(password))
        .then_some(start + user.len() + 1..start + userinfo.len())
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && word.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-.".contains(&b))
}

fn is_port(word: &str) -> bool {
    word.len() >= 4 && word.parse::<u16>().is_ok()
}

/// A URL without a scheme: `name:SECRET@tcp(host)/database` or `name:SECRET@host:port`.
fn in_address(word: &str) -> Option<&str> {
    let (userinfo, address) = word.rsplit_once('@')?;
    let (before, password) = userinfo.split_once(':')?;
    let user = before.rsplit(['=', '(']).next()?;
    let is_network = ["tcp(", "tcp4(", "tcp6(", "unix(", "/"].iter().any(|network| address.starts_with(network));
    let has_port = address.split_once(':').is_some_and(|(host, rest)| {
        !host.contains('/') && is_port(&rest[..run_len(rest, |c| c.is_ascii_alphanumeric())])
    });
    (is_name(user) && !listed("mailto sip ssh", user) && (is_network || has_port)).then_some(password)
}

/// `host:port:database:name:SECRET`, where a star stands for any.
fn in_pgpass(word: &str) -> Option<&str> {
    let mut fields = word.splitn(5, ':');
    let [host, port, database, user, password] = std::array::from_fn(|_| fields.next().unwrap_or_default());
    let is_host = is_name(host) || host.parse::<std::net::Ipv4Addr>().is_ok();
    let fits = [(host, is_host), (port, is_port(port)), (database, is_name(database)), (user, is_name(user))];
    let is_ipv6 = [host, database, user].iter().all(|field| shape::is_hex(field));
    (fits.iter().all(|(field, fits)| *fits || *field == "*") && !is_ipv6).then_some(password)
}

/// `jdbc:oracle:thin:name/SECRET@host`
fn in_jdbc(text: &str) -> Option<&str> {
    let url = head(text, MAX_AUTHORITY_BYTES).split_whitespace().next()?;
    Some(url.split_once('@')?.0.split_once('/')?.1)
}

/// `machine HOST login NAME password SECRET`, on one line or several.
fn in_netrc(text: &str) -> Option<&str> {
    let mut words = head(text, MAX_AUTHORITY_BYTES).split_whitespace();
    let password = match std::array::from_fn(|_| words.next().unwrap_or_default()) {
        // "The machine needs login and password set" is a sentence.
        ["machine", _, "login", user, "password", password] | ["default", "login", user, "password", password, _]
            if !listed("and or with without by via / & +", user) =>
        {
            password
        }
        ["machine", _, "password", password, "login", _] => password,
        _ => return None,
    };
    Some(password.trim_matches(['"', '\'', '`']))
}

/// `Server=db;Password=SECRET;`, where a space does not end the value. `sign` is the offset of an `=`.
fn in_connection_string(text: &str, sign: usize) -> Option<&str> {
    const OTHER_KEYS: &[&str] = &["server=", "host=", "data source=", "database=", "uid=", "user id="];
    /// More words than this, with no `;` after them, are the sentence going on.
    const MAX_UNCLOSED_WORDS: usize = 4;
    let key = tail(&text[..sign], 16).rsplit([';', '\n', '"', '\'']).next()?;
    if !listed("password pwd", key.trim()) {
        return None;
    }
    let before = tail(&text[..sign], MAX_AUTHORITY_BYTES).rsplit('\n').next()?;
    let after = head(&text[sign + 1..], MAX_AUTHORITY_BYTES).lines().next()?;
    let line = format!("{before}{after}").to_ascii_lowercase();
    if !line.contains(';') || !OTHER_KEYS.iter().any(|key| line.contains(key)) {
        return None;
    }
    let value = after.split([';', '"', '\'', '`']).next()?;
    let is_closed = value.len() < after.len() || value.split_whitespace().count() <= MAX_UNCLOSED_WORDS;
    // A colour code has a `;` of its own, so such a value is left to the plain reading.
    (is_closed && !value.contains('\u{1b}')).then_some(value.trim())
}

/// `auth=("name", "SECRET")` and `BasicAuth("name", "SECRET")`
fn in_pair(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = head(&text[start..], MAX_AUTHORITY_BYTES).trim_start_matches([' ', '=']).strip_prefix('(')?;
    let quote = rest.chars().next().filter(|c| "\"'".contains(*c))?;
    let mut pieces = rest.split(quote).skip(2);
    let between = pieces.next()?;
    let value = pieces.next()?;
    let after = pieces.next()?;
    let is_pair = between.trim() == "," && after.starts_with(')');
    (is_pair && !shape::is_placeholder(value)).then(|| span(text, value))
}

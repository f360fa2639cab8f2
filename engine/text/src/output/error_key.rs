//! Reduces the telling line of a failure to a key under which the same error is found again.
//!
//! Invariant: the key drops what varies between runs (paths, positions, addresses, times, versions, branches) and keeps
//! what tells one error from another (codes, names and hosts).

use super::failure::MAX_LINE_BYTES;

/// When a file or a module is missing, its name is the error.
const MISSING: &[&str] = &["no such file", "cannot find", "can't resolve", "not resolve", "not found", "provides"];
/// Beside these, a number from 400 to 599 is a status.
const HTTP: &[&str] = &["http", "status", "response", "client error", "server error"];
/// Any failed assertion or crash has these.
const GENERIC: &str = "assert assertion assertionerror err_assertion fail failed failure error fatal exception test \
    tests expect expected expect(received received actual got want but was is not to be equal equals deeply strictly \
    values true false none null nil undefined left right in at on a an the thread main panicked called value \
    option::unwrap list index out of range segmentation fault core dumped aborted killed";

/// Empty if nothing in `line` sets the error apart.
pub(super) fn key(line: &str) -> String {
    let lower = line.to_lowercase();
    let [is_about_path, is_about_http] = [MISSING, HTTP].map(|phrases| phrases.iter().any(|it| lower.contains(it)));
    let raws: Vec<&str> = lower.split(' ').collect();
    let mut kept: Vec<&str> = Vec::new();
    let mut previous = "";
    for (at, raw) in raws.iter().enumerate() {
        let word = raw.trim_matches(|c: char| !c.is_alphanumeric() && !"/@_".contains(c));
        let is_status = is_about_http && previous != "line" && matches!(word.parse(), Ok(400..600_u16));
        let is_code = ["code", "status", "error", "errno", "http", "signal"].contains(&previous) && word.len() <= 3;
        let is_branch =
            lower.starts_with("! [") && raws.iter().skip(at.saturating_sub(1)).take(3).any(|it| *it == "->");
        let is_importer = is_about_path && previous == "from";
        if !is_branch && !is_importer {
            let stable = if is_code || is_status { word } else { stable_part(word, is_about_path && at > 0) };
            kept.extend(Some(stable).filter(|it| !it.is_empty() && !["line", "bash", "sh", "zsh"].contains(it)));
        }
        previous = word;
    }
    let is_generic = |word: &&str| GENERIC.split(' ').any(|it| it == *word) || word.parse::<u32>().is_ok();
    let is_bare_exception = matches!(kept[..], [name] if name.ends_with("error") && !name.contains('.'));
    if is_bare_exception || kept.iter().all(is_generic) {
        return String::new();
    }
    let key = kept.join(" ");
    key[..key.floor_char_boundary(MAX_LINE_BYTES)].to_owned()
}

/// What of `word` is the same in every occurrence of the error; often nothing.
fn stable_part(word: &str, keeps_file_name: bool) -> &str {
    if let Some(address) = word.strip_prefix("https://").or_else(|| word.strip_prefix("http://")) {
        return address.split(['/', ':', '?']).next().unwrap_or(address);
    }
    let versioned =
        word.rsplit_once(['@', '=']).filter(|(_, version)| version.starts_with(|c: char| c.is_ascii_digit()));
    let word = versioned.map_or(word, |(name, _)| name.trim_end_matches(['=', '>', '<']));
    let has_position = word.split([':', '(']).skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    let is_package = word.starts_with('@') || word.split_once('/').is_some_and(|(host, _)| host.ends_with(".com"));
    let is_path = word.contains(['/', '\\']) && !is_package;
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let digits = name.bytes().filter(u8::is_ascii_digit).count();
    let is_hash = name.len() >= 7 && digits > 0 && name.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
    let is_number = name.strip_prefix('v').unwrap_or(name).starts_with(|c: char| c.is_ascii_digit());
    match (is_path, has_position || is_hash || is_number) {
        (false, false) => word,
        (true, false) if keeps_file_name => name,
        _ => "",
    }
}

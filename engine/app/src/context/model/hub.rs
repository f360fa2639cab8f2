//! Fetches a model's files from the Hugging Face hub, through the cache that its own clients use.
//!
//! Invariant: a file gets its name in the cache only once it is whole and matches its hash, and the token goes to the
//! hub's own origin alone.

use anyhow::{Context, Error, Result, bail, ensure};
use sha1::Sha1;
use sha2::{Digest, Sha256};

use crate::context::config::parse_flag;
use crate::system::endpoint::{self, Patience, header, origin};
use crate::system::home;
use crate::system::host::{Durability, Host, HttpRequest, HttpResponse};
use crate::system::paths::join;
use crate::system::reporter::Reporter;

const HUB: &str = "https://huggingface.co";
const PIECE_BYTES: u64 = 8 * 1024 * 1024;
const MAX_FILE_BYTES: u64 = 2 * 1024 * 1024 * 1024;
const MAX_REDIRECTS: usize = 5;
const MEGABYTE: u64 = 1_000_000;

/// One revision of one model.
pub struct Repository<'a> {
    host: &'a dyn Host,
    reporter: &'a dyn Reporter,
    name: &'a str,
    revision: String,
    /// The repository's folder in the cache.
    folder: String,
    hub: String,
    token: Option<String>,
    is_offline: bool,
}

enum Lookup {
    Found(Facts),
    /// The hub itself says that this commit has no such file.
    Absent,
    /// Any other 404, which a proxy may give today and not tomorrow.
    NotServed,
}

/// What the hub says of a file.
struct Facts {
    commit: String,
    /// SHA-256 for a large file, and otherwise git's id of the blob.
    hash: String,
    size: u64,
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl<'a> Repository<'a> {
    /// Whether `text` is `owner/model`, and so safe in a path and a URL.
    pub fn is_name(text: &str) -> bool {
        let is_part = |part: &str| {
            (1..=96).contains(&part.len())
                && !part.starts_with(['.', '-'])
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
        };
        text.split_once('/').is_some_and(|(owner, model)| is_part(owner) && is_part(model))
    }

    pub fn at(host: &'a dyn Host, reporter: &'a dyn Reporter, name: &'a str, revision: &str) -> Result<Self> {
        let path = |variable: &str| host.variable(variable).map(|path| home::absolute(host, &path)).transpose();
        let flag = |variable: &str| host.variable(variable).and_then(|it| parse_flag(&it)) == Some(true);
        let base = match (path("HF_HOME")?, path("XDG_CACHE_HOME")?) {
            (Some(base), _) => base,
            (None, Some(cache)) => join(&cache, "huggingface"),
            (None, None) => join(&home::user_folder(host)?, ".cache/huggingface"),
        };
        let cache = path("HF_HUB_CACHE")?.or(path("HUGGINGFACE_HUB_CACHE")?).unwrap_or_else(|| join(&base, "hub"));
        let token_file = path("HF_TOKEN_PATH")?.unwrap_or_else(|| join(&base, "token"));
        let token = host.variable("HF_TOKEN").or_else(|| String::from_utf8(host.read(&token_file).ok()?).ok());
        let token = token.map(|it| it.trim().to_owned()).filter(|it| endpoint::fits_a_header(it));
        Ok(Self {
            host,
            reporter,
            name,
            revision: revision.to_owned(),
            folder: join(&cache, &format!("models--{}", name.replace('/', "--"))),
            hub: host.variable("HF_ENDPOINT").as_deref().unwrap_or(HUB).trim().trim_end_matches('/').to_owned(),
            token: if flag("HF_HUB_DISABLE_IMPLICIT_TOKEN") { None } else { token },
            is_offline: flag("HF_HUB_OFFLINE"),
        })
    }

    /// The head of the main branch; when the hub is out of reach, the one last seen.
    pub fn latest(host: &'a dyn Host, reporter: &'a dyn Reporter, name: &'a str) -> Result<Self> {
        let main = Self::at(host, reporter, name, "main")?;
        let reference = join(&main.folder, "refs/main");
        let cached = host.read(&reference).ok().map(|it| String::from_utf8_lossy(&it).trim().to_owned());
        let revision = match (main.facts("config.json"), cached.filter(|commit| is_hex(commit, 40))) {
            (Ok(Lookup::Found(Facts { commit, .. })), _) => {
                // A shared cache may be read-only, and still hold all that is needed.
                host.publish(&reference, commit.as_bytes(), Durability::Disposable).ok();
                commit
            }
            (Err(_), Some(commit)) => commit,
            (Ok(_), _) => bail!("{} has no model {name}; check the spelling", main.hub),
            (Err(error), None) => return Err(error),
        };
        Ok(Self { revision, ..main })
    }

    /// The path of a file in the cache, or `None` if the model has no such file.
    pub fn file(&self, file: &str, pinned_hash: Option<&str>) -> Result<Option<String>> {
        let [path, absence] =
            ["snapshots", ".no_exist"].map(|kind| format!("{}/{kind}/{}/{file}", self.folder, self.revision));
        if self.host.metadata(&path).is_some() {
            self.reporter.announce(&format!("Checking {file}…"));
            if pinned_hash.map_or(Ok(true), |hash| self.matches(&path, hash))? {
                return Ok(Some(path));
            }
            self.reporter.remark(&format!("{path} is damaged, and is downloaded again."));
        }
        let facts = match self.facts(file) {
            Ok(Lookup::Found(facts)) => facts,
            Ok(Lookup::Absent) => {
                self.host.publish(&absence, b"", Durability::Disposable).ok();
                return Ok(None);
            }
            Ok(Lookup::NotServed) => return Ok(None),
            // The mark of an absence stands in for the hub only while that is out of reach.
            Err(_) if self.host.metadata(&absence).is_some() => return Ok(None),
            Err(error) => return Err(error),
        };
        self.host.remove(&absence).ok();
        let hash = pinned_hash.unwrap_or(&facts.hash);
        let partial = format!("{}/blobs/{hash}.sayonce.incomplete", self.folder);
        self.download(file, facts.size, &partial, &path)?;
        let is_sound = self.matches(&partial, hash);
        if is_sound.as_ref().is_ok_and(|&it| it) && self.host.rename(&partial, &path).is_ok() {
            return Ok(Some(path));
        }
        self.host.remove(&partial)?;
        // Another process may have been at the same download, and have finished it.
        if self.matches(&path, hash).unwrap_or(false) {
            return Ok(Some(path));
        }
        ensure!(!is_sound?, "cannot put {file} at {path}; check the folder's permissions");
        bail!("{file} from {} does not match its hash, and was discarded; try again", self.hub)
    }

    fn url(&self, file: &str) -> String {
        format!("{}/{}/resolve/{}/{file}", self.hub, self.name, self.revision)
    }

    fn timeout_ms(&self, variable: &str, least_seconds: u64) -> u32 {
        const MOST_SECONDS: u64 = 600;
        let seconds = self.host.variable(variable).and_then(|it| it.trim().parse::<f64>().ok()).unwrap_or(0.0);
        (seconds as u64).clamp(least_seconds, MOST_SECONDS) as u32 * 1000
    }

    /// Follows redirects until `is_final` accepts one, or there are no more.
    fn send(&self, mut request: HttpRequest, is_final: impl Fn(&HttpResponse) -> bool) -> Result<HttpResponse> {
        let own_headers = std::mem::take(&mut request.headers);
        for _ in 0..=MAX_REDIRECTS {
            request.headers = vec![("accept-encoding".into(), "identity".into())];
            request.headers.extend(own_headers.clone());
            if let Some(token) = &self.token
                && origin(&request.url) == origin(&self.hub)
            {
                request.headers.push(("authorization".into(), format!("Bearer {token}")));
            }
            let patience = Patience { timeout_ms: request.timeout_ms, ..Patience::BATCH };
            let response =
                endpoint::exchange(self.host, &request, patience).map_err(Error::msg).with_context(|| {
                    format!("cannot reach {}; check the network, or give a folder with the model", origin(&request.url))
                })?;
            if !(300..400).contains(&response.status) || is_final(&response) {
                return Ok(response);
            }
            request.url = match header(&response, "location") {
                Some(path) if path.starts_with('/') => format!("{}{path}", origin(&request.url)),
                Some(url) if url.starts_with("https://") || self.hub.starts_with("http://") => url.to_owned(),
                _ => return Ok(response),
            };
        }
        bail!("{} redirects more than {MAX_REDIRECTS} times; check HF_ENDPOINT", self.hub)
    }

    fn refusal(&self, status: u16) -> Error {
        let mend = match status {
            401 | 403 => "check the name, and set HF_TOKEN if the model is private or gated",
            _ => "try again later",
        };
        Error::msg(format!("{} answered {status} for {}; {mend}", self.hub, self.name))
    }

    fn facts(&self, file: &str) -> Result<Lookup> {
        let mend = "unset it, or give a folder with the model";
        ensure!(!self.is_offline, "{file} of {} is not in the cache, and HF_HUB_OFFLINE is set; {mend}", self.name);
        let timeout_ms = self.timeout_ms("HF_HUB_ETAG_TIMEOUT", 10);
        let request = HttpRequest { method: "HEAD".into(), url: self.url(file), timeout_ms, ..HttpRequest::default() };
        // The redirect to a large file's storage carries the facts; the storage itself knows none of them.
        let response = self.send(request, |response| header(response, "x-linked-size").is_some())?;
        let either = |linked, plain| header(&response, linked).or(header(&response, plain)).unwrap_or_default();
        let is_known_absence =
            header(&response, "x-error-code") == Some("EntryNotFound") && header(&response, "x-repo-commit").is_some();
        match response.status {
            404 if is_known_absence => return Ok(Lookup::Absent),
            404 => return Ok(Lookup::NotServed),
            200..400 => {}
            status => return Err(self.refusal(status)),
        }
        let hash = either("x-linked-etag", "etag").trim_start_matches("W/").trim_matches('"').to_ascii_lowercase();
        let commit = header(&response, "x-repo-commit").unwrap_or(&self.revision).to_owned();
        let has_hashes = is_hex(&commit, 40) && (is_hex(&hash, 40) || is_hex(&hash, 64));
        let size = match either("x-linked-size", "content-length").parse() {
            Ok(size) if has_hashes => size,
            _ => bail!("{} gave no size and hash for {file}; check HF_ENDPOINT", self.hub),
        };
        ensure!(
            size <= MAX_FILE_BYTES,
            "{file} is {size} bytes and the limit is {MAX_FILE_BYTES}; choose a smaller model"
        );
        Ok(Lookup::Found(Facts { commit, hash, size }))
    }

    /// Carries on from what `partial` holds.
    fn download(&self, file: &str, size: u64, partial: &str, path: &str) -> Result<()> {
        let length = || self.host.metadata(partial).map_or(0, |it| it.size);
        let before = self.host.metadata(path);
        self.host.append(partial, b"")?;
        while let start = length()
            && start < size
            && self.host.metadata(path) == before
        {
            self.reporter
                .progress(&|| format!("Downloading {file}: {} of {} MB", start / MEGABYTE, size.div_ceil(MEGABYTE)));
            let end = size.min(start + PIECE_BYTES);
            let request = HttpRequest {
                method: "GET".into(),
                url: self.url(file),
                headers: vec![("range".into(), format!("bytes={start}-{}", end - 1))],
                timeout_ms: self.timeout_ms("HF_HUB_DOWNLOAD_TIMEOUT", 300),
                // A mirror may ignore the range, or answer with a page of its own.
                max_bytes: size.max(MEGABYTE) as u32,
                ..HttpRequest::default()
            };
            let response = self.send(request, |_| false)?;
            let piece = match response.status {
                206 => response.body.as_slice(),
                200 => response.body.get(start as usize..).unwrap_or_default(),
                status => return Err(self.refusal(status)),
            };
            ensure!(!piece.is_empty(), "{} sent only part of {file}; try again", self.hub);
            if length() == start {
                self.host.append(partial, piece)?;
            }
        }
        Ok(())
    }

    fn matches(&self, path: &str, hash: &str) -> Result<bool> {
        let file = self.host.open(path)?;
        let mut blob = Sha1::new_with_prefix(format!("blob {}\0", file.size()));
        let mut plain = Sha256::new();
        let is_blob = hash.len() == 40;
        for start in (0..file.size()).step_by(MEGABYTE as usize) {
            let piece = file.read(start, MEGABYTE.min(file.size() - start) as usize)?;
            if is_blob { blob.update(&piece) } else { plain.update(&piece) }
        }
        let digest = if is_blob { blob.finalize().to_vec() } else { plain.finalize().to_vec() };
        Ok(digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>() == hash)
    }
}

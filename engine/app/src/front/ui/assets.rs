//! The page's files, embedded as they are written.

macro_rules! embed {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),+] };
}

const FILES: &[(&str, &str)] = embed![
    "index.html",
    "icon.svg",
    "base.css",
    "controls.css",
    "lists.css",
    "views.css",
    "phone.css",
    "main.js",
    "api.js",
    "dom.js",
    "format.js",
    "parts.js",
    "actions.js",
    "editor.js",
    "details.js",
    "diff.js",
    "chart.js",
    "overview.js",
    "memories.js",
    "choosing.js",
    "inbox.js",
    "rules.js",
    "sessions.js",
    "preview.js",
    "health.js",
];

const CONTENT_TYPES: &[(&str, &str)] =
    &[(".html", "text/html"), (".svg", "image/svg+xml"), (".css", "text/css"), (".js", "text/javascript")];

/// A file's content type and text.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let path = if path.is_empty() { "index.html" } else { path };
    let (_, text) = FILES.iter().find(|(name, _)| *name == path)?;
    let (_, content_type) = CONTENT_TYPES.iter().find(|(ending, _)| path.ends_with(ending))?;
    Some((content_type, text))
}

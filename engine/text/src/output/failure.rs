//! Finds the line that tells why a command failed, and a key under which the same failure is found again.
//!
//! Invariant: a line that says only that something failed has no key, for unrelated errors would share it.

use super::error_key::key;

/// The telling line of a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// As printed, on one line of at most 240 bytes.
    pub line: String,
    /// Equal for two occurrences of one error. Empty when the line could be that of any other.
    pub key: String,
}

pub(super) const MAX_LINE_BYTES: usize = 240;
/// How much of a line is examined.
const READ_BYTES: usize = 1000;

/// How much a line tells, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// Sounds like trouble, but successful commands print such things too.
    Suspicion,
    /// Says that something failed, and not why.
    Verdict,
    /// Names the test or the package that failed.
    Test,
    /// Gives a cause.
    Cause,
}

/// How lines start, in lower case. The first match wins, so wrappers come before `error:`.
const OPENINGS: &[(Rank, &[&str])] = &[
    (
        Rank::Verdict,
        &[
            "error: could not compile",
            "error: aborting due",
            "error: test failed",
            "error: failed to push",
            "error: command failed",
            "error command failed",
            "error: subprocess-exited",
            "error: script ",
            "error: process completed",
            "error: recipe ",
            "error: linking with",
            "collect2:",
            "npm err! code",
            "npm error code",
            "npm err! a complete",
            "npm error a complete",
            "npm err! errno",
            "npm error errno",
            "npm err! path",
            "npm error path",
            "npm err! syscall",
            "npm error syscall",
            "npm error command",
            "npm err! command",
            "npm error lifecycle",
            "elifecycle",
            "test result: failed",
            "build failed",
            "build failure",
            "failure: build",
            "[error] compilation error",
            "traceback (most recent",
            "failed to compile",
            "error during build",
            "error collecting",
            "fail\t",
            "fail ",
            "● test suite failed",
        ],
    ),
    (Rank::Test, &["--- fail:", "failed ", "error: failed to run custom", "fail:", "not ok ", "● ", "✕ ", "✗ ", "✖ "]),
    (
        Rank::Cause,
        &[
            "error:",
            "error[",
            "error ts",
            "error in ",
            "fatal:",
            "fatal error",
            "panic:",
            "e: ",
            "npm err! ",
            "npm error ",
            "err_pnpm_",
            "[error] ",
            "error from server",
            "error response from",
            "conflict (",
            "! [rejected]",
            "! [remote rejected]",
            "segmentation fault",
            "curl: (",
            "cmake error",
            "module not found:",
            "cannot find module",
            "e   assert",
            "assertion failed",
            "php fatal error",
            "php parse error",
            "✘ [error]",
        ],
    ),
];

/// What lines contain, in lower case.
const PHRASES: &[(Rank, &[&str])] = &[
    (
        Rank::Cause,
        &[
            ": error:",
            ": error ",
            " - error ts",
            ": fatal",
            "command not found",
            ": not found",
            "panicked at",
            "is not recognized as",
            ": permission denied",
            ": no such file or directory",
            "undefined reference to",
            "no rule to make target",
            ": undefined: ",
            "no required module provides",
            ": no module named",
            "missing separator",
            ": syntax error",
            "(core dumped)",
            "cannot connect to the docker",
        ],
    ),
    (Rank::Test, &[" ... failed"]),
    (Rank::Verdict, &[": *** "]),
    (
        Rank::Suspicion,
        &[
            "error",
            "fail",
            "cannot",
            "can't",
            "could not",
            "couldn't",
            "unable to",
            "not found",
            "denied",
            "refused",
            "invalid",
            "unknown",
            "unexpected",
            "missing",
            "timed out",
            "no such",
            "already in use",
            "unrecognized",
        ],
    ),
];

const SUCCESS_OPENINGS: &[&str] =
    &["test result: ok", "ok  ", "ok (", "finished `", "build succe", "success", "built in ", "fail 0", "passed!"];
const SUCCESS_PHRASES: &[&str] = &[
    "checks passed",
    "tests passed",
    "compiled successfully",
    "found 0 errors",
    ", 0 failures",
    "failures: 0, errors: 0",
];

const EXIT_REPORTS: &[&str] = &["exit code", "exit status", "process exited with code", "command exited with code"];

/// The signature of a failed command's `output`, or `None` when it printed nothing but its exit code. Output in no
/// known format is signed by its last line.
pub fn error_signature(output: &str) -> Option<Signature> {
    let lines: Vec<&str> = lines(output).filter(|line| exit_code(line).is_none()).collect();
    let ranks: Vec<Option<Rank>> = lines.iter().map(|line| rank(line)).collect();
    // Compilers put the root cause first. Python puts it last, after any exceptions that led to it.
    let best = ranks.iter().max()?;
    let is_last = best.is_none() || output.contains("Traceback (most recent call last)");
    let at = if is_last { ranks.iter().rposition(|it| it == best) } else { ranks.iter().position(|it| it == best) }?;

    let mut line = lines[at].strip_prefix("E  ").unwrap_or(lines[at]).split_whitespace().collect::<Vec<_>>().join(" ");
    if line.ends_with(':')
        && let Some(message) = lines.get(at + 1)
    {
        line = format!("{line} {message}");
    }
    let key = if *best == Some(Rank::Verdict) { String::new() } else { key(&line) };
    line.truncate(line.floor_char_boundary(MAX_LINE_BYTES));
    Some(Signature { line, key })
}

/// Whether `output` reads as that of a failed command. An exit code reported in it decides.
pub fn looks_failed(output: &str) -> bool {
    if let Some(code) = lines(output).filter_map(exit_code).last() {
        return code != 0;
    }
    lines(output).any(|line| rank(line) > Some(Rank::Suspicion))
}

/// Whether a command passed, going by `output` alone, or `None` if that does not tell. An exit code reported in it may
/// be another program's.
pub fn tells_of_passing(output: &str) -> Option<bool> {
    let ranks: Vec<_> = lines(output).filter_map(rank).collect();
    if ranks.iter().any(|rank| matches!(rank, Rank::Verdict | Rank::Test)) {
        return Some(false);
    }
    // Tests that pass may log errors, and a run may break after a part of it has passed.
    let has_passed = lines(output).any(announces_success);
    let has_error = ranks.contains(&Rank::Cause);
    (has_passed != has_error).then_some(has_passed)
}

/// A closing line such as "3 passed", and not that of a single test.
fn announces_success(line: &str) -> bool {
    let lower = line.to_lowercase();
    let lower = lower.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_start_matches("info] ");
    let words: Vec<&str> = lower.split([' ', ',', ';', '.']).filter(|word| !word.is_empty()).collect();
    let counts_passes =
        |pair: &[&str]| matches!(pair[1], "passed" | "passing") && pair[0].parse::<u32>().is_ok_and(|count| count > 0);
    words.windows(2).any(counts_passes)
        || lower == "ok"
        || SUCCESS_OPENINGS.iter().any(|it| lower.starts_with(it))
        || SUCCESS_PHRASES.iter().any(|it| lower.contains(it))
}

fn lines(output: &str) -> impl Iterator<Item = &str> {
    let lines = output.split(['\n', '\r']).map(|line| line[..line.floor_char_boundary(READ_BYTES)].trim());
    // Gemini CLI frames a command's output in labelled lines.
    let is_frame = |line: &str| {
        ["Command: ", "Directory: ", "Process Group PGID"].iter().any(|label| line.starts_with(label))
            || line.ends_with(": (none)")
            || line.ends_with(": (empty)")
    };
    lines
        .filter(move |line| !is_frame(line))
        .map(|line| line.strip_prefix("Output: ").unwrap_or(line))
        .filter(|line| line.contains(char::is_alphanumeric))
}

fn exit_code(line: &str) -> Option<i32> {
    let report =
        EXIT_REPORTS.iter().find(|it| line.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it)))?;
    line[report.len()..].trim_matches([':', ' ', '.']).parse().ok()
}

fn rank(line: &str) -> Option<Rank> {
    let lower = line.to_lowercase();
    let is_warning = lower.starts_with("warn") || lower.starts_with("npm warn") || lower.contains(": warning");
    let is_pass = lower.ends_with("... ok")
        || lower.ends_with("fail 0")
        || ["✓", "✔", "ok ", "pass", "--- pass"].iter().any(|it| lower.starts_with(it));
    if is_warning || is_pass || is_source_excerpt(line) {
        return None;
    }
    let opening = OPENINGS.iter().find(|(_, openings)| openings.iter().any(|it| lower.starts_with(it)));
    if let Some((rank, _)) = opening {
        return Some(*rank);
    }
    if names_exception(line) || is_diagnostic(line) {
        return Some(Rank::Cause);
    }
    let phrase = PHRASES.iter().find(|(_, phrases)| phrases.iter().any(|it| lower.contains(it)));
    phrase.map(|(rank, _)| *rank).max(counts_failures(&lower).then_some(Rank::Verdict))
}

/// Code that a tool quotes around an error, such as `12 | throw new Error("x")`, or a stack frame.
fn is_source_excerpt(line: &str) -> bool {
    line.trim_start_matches(|c: char| c.is_ascii_digit() || "> ".contains(c)).starts_with('|')
        || ["at ", "raise ", "throw ", "except ", "File \""].iter().any(|opening| line.starts_with(opening))
}

/// `KeyError: 'id'`, `java.io.IOException: closed`, `Error [ERR_REQUIRE_ESM]: ...` or Ruby's `... (NameError)`.
fn names_exception(line: &str) -> bool {
    let is_exception = |name: &str| {
        name.chars().all(|c| c.is_alphanumeric() || "._$:".contains(c))
            && ["Error", "Exception", "DoesNotExist", "NotFound"].iter().any(|kind| name.ends_with(kind))
    };
    let message = ["E  ", "Uncaught ", "Caused by: ", "Exception in thread \"main\" ", "Unhandled exception. "]
        .iter()
        .fold(line, |line, prefix| line.strip_prefix(prefix).unwrap_or(line).trim_start());
    let leading = message.split_once(": ").map(|(name, _)| name.split(" [").next().unwrap_or(name));
    let trailing = line.strip_suffix(')').and_then(|line| line.rsplit_once(" (")).map(|(_, name)| name);
    leading.or(Some(message).filter(|name| name.contains('.'))).is_some_and(is_exception)
        || trailing.is_some_and(is_exception)
}

/// Go's `a.go:3:1: message`, Ruff's `a.py:3:1: F401 message` and ESLint's `3:1  error  message`.
fn is_diagnostic(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let Some(place) = words.next() else { return false };
    let Some(next) = words.next() else { return false };
    let has_position = place.split(':').filter(|part| part.parse::<u32>().is_ok()).count() == 2;
    let is_lint_code = next.len() >= 4 && next.starts_with(char::is_uppercase) && next.ends_with(char::is_numeric);
    has_position && (next == "error" || (place.ends_with(':') && (place.contains(".go:") || is_lint_code)))
}

/// "2 failed" or "Failures: 1", but not "0 failed".
fn counts_failures(lower: &str) -> bool {
    let words: Vec<&str> = lower.split([' ', ',', ';', '(', ')']).filter(|word| !word.is_empty()).collect();
    let is_count = |word: &str| word.parse::<u32>().is_ok_and(|count| count > 0);
    words.windows(2).any(|pair| match pair[1].trim_end_matches('.') {
        "failed" | "failing" | "failure" | "failures" | "error" | "errors" => is_count(pair[0]),
        count => matches!(pair[0], "failures:" | "errors:" | "failed:") && is_count(count),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Output, and the line that tells. `§` stands for what varies between runs and `¤` for what names the error.
    const FAILURES: &[(&str, &str)] = &[
        (
            "Compiling a\nerror[E0425]: cannot find value `¤` in this scope\n --> src/a.rs:§:1\nerror: could not compile",
            "error[E0425]: cannot find value `¤` in this scope",
        ),
        (
            "test a ... FAILED\nthread 'a' (§) panicked at src/m§/a.rs:§:5:\n¤ is unset\ntest result: FAILED.",
            "thread 'a' (§) panicked at src/m§/a.rs:§:5: ¤ is unset",
        ),
        (
            "Traceback (most recent call last):\n  File \"a.py\", line §\nKeyError: 1\nImportError: No module named '¤'",
            "ImportError: No module named '¤'",
        ),
        ("E   KeyError: '¤'\nFAILED t/a.py::b\n=== 1 failed in 0.§s ===", "KeyError: '¤'"),
        ("  throw err;\nError: Cannot find module '/srv/§/¤'\n  at x (a.js:§)", "Error: Cannot find module '/srv/§/¤'"),
        ("src/a§.ts(§,7): error TS2304: Cannot find name '¤'.", "src/a§.ts(§,7): error TS2304: Cannot find name '¤'."),
        ("npm error code 1\nnpm error Missing script: \"¤\"", "npm error Missing script: \"¤\""),
        ("/a/b.js\n  §:3  error  '¤' is not defined  no-undef", "§:3 error '¤' is not defined no-undef"),
        ("# shop\n./m§.go:§:2: undefined: ¤\nFAIL\tshop", "./m§.go:§:2: undefined: ¤"),
        (
            "a.c:§:10: fatal error: ¤.h: No such file\nmake: *** [all] Error 1",
            "a.c:§:10: fatal error: ¤.h: No such file",
        ),
        (
            "java.lang.IllegalStateException: ¤ at 0x7f§\n\tat A.b(A.java:§)",
            "java.lang.IllegalStateException: ¤ at 0x7f§",
        ),
        ("a.rb:§:in 'b': undefined method '¤' (NoMethodError)", "a.rb:§:in 'b': undefined method '¤' (NoMethodError)"),
        ("Exit code 127\n/bin/bash: line §: ¤: command not found", "/bin/bash: line §: ¤: command not found"),
        ("Output: fatal: no branch ¤\nError: (none)\nExit Code: 128", "fatal: no branch ¤"),
        ("starting\ngave up on ¤ after §ms\nexit status 3", "gave up on ¤ after §ms"),
    ];

    #[test]
    fn the_key_follows_the_error_and_not_the_run() {
        for (output, line) in FAILURES {
            let fill = |text: &str, run, name| text.replace('§', run).replace('¤', name);
            let sign = |run, name| error_signature(&fill(output, run, name)).unwrap();
            assert_eq!(sign("12", "yaml").line, fill(line, "12", "yaml"));
            assert_eq!(sign("12", "yaml").key, sign("907", "yaml").key);
            assert_ne!(sign("12", "yaml").key, sign("12", "toml").key);
            assert!(looks_failed(&fill(output, "12", "yaml")), "{output}");
        }
        assert_eq!(error_signature("Exit code 1\n"), None);
    }

    #[test]
    fn only_the_same_error_shares_a_key() {
        let key = |output: &str| error_signature(output).unwrap().key;
        let jest =
            |file| format!("FAIL {file}\n● Test suite failed to run\nCannot find module 'supertest' from '{file}'");
        let push =
            |branch| format!(" ! [rejected]  {branch} -> {branch} (fetch first)\nerror: failed to push some refs");
        let build = |package| format!("error: failed to run custom build command for `{package}`");
        let http = |status, host| format!("requests.HTTPError: {status} Client Error for url: https://{host}/v1");
        for (one, same, other) in [
            (jest("src/a.test.js"), jest("b.test.js"), "FAIL src/a.test.js\n● login › redirects".into()),
            (push("main"), push("dev"), "! [rejected] main -> main (stale info)".into()),
            (build("openssl-sys v0.9.1"), build("openssl-sys v0.9.2"), build("ring v0.9.1")),
            (http(401, "a.io"), http(401, "a.io:8443"), http(404, "a.io")),
            (http(401, "a.io"), http(401, "a.io/users/7"), http(401, "b.io")),
        ] {
            assert!(key(&one) == key(&same) && key(&one) != key(&other) && !key(&one).is_empty(), "{one}");
        }
        for generic in [
            "E   assert 3 == 4\nFAILED tests/test_a.py::test_total - assert 3 == 4",
            "AssertionError: expected 404 to equal 200",
            "AssertionError: False is not true",
            "FAIL auth.test.js",
            "1 failed, 3 passed in 0.2s",
            "make: *** [all] Error 1",
        ] {
            assert_eq!(key(generic), "", "{generic}");
        }
    }

    #[test]
    fn output_alone_may_tell_nothing() {
        for (output, passed) in [
            ("=== 3 passed in 0.2s ===", Some(true)),
            ("Exit code 1\ntest result: ok. 3 passed; 0 failed", Some(true)),
            ("# pass 3\n# fail 0", Some(true)),
            ("1 failed, 3 passed in 0.2s\nExit Code: 0", Some(false)),
            ("a.ts(1,7): error TS2304: Cannot find name 'x'.", Some(false)),
            ("Error: retrying\n3 passed", None),
            ("collected 3 items", None),
            ("", None),
        ] {
            assert_eq!(tells_of_passing(output), passed, "{output}");
        }
    }

    #[test]
    fn success_may_mention_errors() {
        for output in [
            "",
            "test reports_error ... ok\ntest result: ok. 3 passed; 0 failed",
            "warning: unused variable\n3 | let error: Error = x;",
            "Tests run: 4, Failures: 0, Errors: 0",
            "✓ throws TypeError: bad input\nFound 0 errors.",
            "[main 1a2b3c4] Fix the error message",
            "error: retrying\nExit Code: 0",
        ] {
            assert!(!looks_failed(output), "{output}");
        }
    }
}

//! Spells out the braces of a glob.
//!
//! Invariant: the work is bounded, because a glob that stands for too many patterns is refused on the way.

pub(super) const MAX_PATTERNS: usize = 64;
const MAX_BRACES: usize = 32;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum BraceError {
    #[error("has a brace without its partner; write alternatives as in *.{{ts,tsx}}")]
    Unpaired,
    #[error("has a range in braces; list each alternative, as in v{{1,2,3}}")]
    Range,
    #[error("stands for more than {MAX_PATTERNS} patterns; use * in place of some braces, or give several globs")]
    TooMany,
}

/// `*.{ts,tsx}` is `*.ts` and `*.tsx`. Braces without a comma also stand for themselves, as in `{{name}}/setup.py`.
pub(super) fn expand(glob: &str) -> Result<Vec<String>, BraceError> {
    if glob.matches('{').count() > MAX_BRACES {
        return Err(BraceError::TooMany);
    }
    let Some(open) = glob.find(['{', '}']) else { return Ok(vec![glob.to_owned()]) };
    let (choices, after) = group(glob[open..].strip_prefix('{').ok_or(BraceError::Unpaired)?)?;
    let mut middles = Vec::new();
    for choice in &choices {
        middles.extend(expand(choice.trim())?);
    }
    if let [only] = choices[..] {
        if only.contains("..") {
            return Err(BraceError::Range);
        }
        middles.push(format!("{{{only}}}"));
    }
    let ends = expand(after)?;
    if middles.len() * ends.len() > MAX_PATTERNS {
        return Err(BraceError::TooMany);
    }
    let start = &glob[..open];
    Ok(middles.iter().flat_map(|middle| ends.iter().map(move |end| format!("{start}{middle}{end}"))).collect())
}

/// The choices of the group that opened just before `text`, and what follows the group.
fn group(text: &str) -> Result<(Vec<&str>, &str), BraceError> {
    let mut choices = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, sign) in text.match_indices(['{', ',', '}']) {
        match (sign, depth) {
            ("{", _) => depth += 1,
            ("}", 1..) => depth -= 1,
            (_, 0) => {
                choices.push(&text[start..at]);
                start = at + 1;
                if sign == "}" {
                    return Ok((choices, &text[start..]));
                }
            }
            _ => {}
        }
    }
    Err(BraceError::Unpaired)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_are_spelled_out() {
        for (glob, patterns) in [
            ("*.{ts, tsx}", "*.ts *.tsx"),
            ("{a,b/{c,d}}/e{,.f}", "a/e a/e.f b/c/e b/c/e.f b/d/e b/d/e.f"),
            ("{{name}}/é", "name/é {name}/é {{name}}/é"),
        ] {
            assert_eq!(expand(glob).unwrap().join(" "), patterns);
        }
    }

    #[test]
    fn what_cannot_be_spelled_out_is_refused() {
        assert_eq!(expand("*.{ts,tsx"), Err(BraceError::Unpaired));
        assert_eq!(expand("{a,b}}"), Err(BraceError::Unpaired));
        assert_eq!(expand("v{1..3}"), Err(BraceError::Range));
        assert_eq!(expand(&"{a,b}".repeat(7)), Err(BraceError::TooMany));
        assert_eq!(expand(&"{".repeat(100_000)), Err(BraceError::TooMany));
    }
}

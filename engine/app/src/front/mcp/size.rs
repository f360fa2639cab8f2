//! Keeps a result within what a client shows the model, and says what was left out.

/// Past about 50,000 characters a client gives the model a file's name instead of the result.
pub const RESULT_BYTES: usize = 38_000;
/// Room for the line that says what was left out.
const NOTICE_BYTES: usize = 160;

/// As many whole `entries` as fit in `max_bytes`, one to a line; of a first one that is too long, its start.
pub fn bounded(entries: &[String], max_bytes: usize) -> String {
    let all = entries.join("\n");
    if all.len() <= max_bytes {
        return all;
    }
    let room = max_bytes.saturating_sub(NOTICE_BYTES);
    let mut total = 0;
    let fits = |entry: &&String| {
        total += entry.len() + 1;
        total <= room
    };
    let kept = entries.iter().take_while(fits).count();
    if kept > 0 {
        let more = entries.len() - kept;
        return format!("{}\n{more} more did not fit; ask for fewer at a time.", entries[..kept].join("\n"));
    }
    let start = &entries[0][..entries[0].floor_char_boundary(room)];
    let more = all.len() - start.len();
    format!("{start}…\n{more} more bytes did not fit; `sayonce show ID` prints a memory whole.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_fits_and_is_whole_or_says_that_it_is_not() {
        for (count, length) in (1..6).flat_map(|count| (0..400).map(move |length| (count, length))) {
            let entries = vec!["é".repeat(length); count];
            let result = bounded(&entries, 500);
            assert!(result.len() <= 500, "{count} of {length}");
            assert_ne!(result == entries.join("\n"), result.contains("did not fit"), "{count} of {length}");
        }
    }
}

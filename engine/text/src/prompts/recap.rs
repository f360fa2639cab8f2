//! Tells "what did we do last Tuesday?" from a question about a topic.

use crate::calls::listed;

const ASKING: &str = "what s did do does done doing we i you ve have has had was were been got get me us tell show \
    happened happen work worked working change changed accomplish accomplished ship shipped discuss discussed talk \
    talked about decide decided up to all everything recap summary summarize summarise remind please again";
/// Without a question around them, "march" and "3d" are topics.
const PLAINLY_DATES: &str = "yesterday today last";

/// What is left of `query` without the words that ask what was done. If that is a date, it asks for nothing else.
pub fn recap_date(query: &str) -> Option<String> {
    let query = query.to_lowercase();
    let words: Vec<_> = query.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|it| !it.is_empty()).collect();
    let rest: Vec<_> = words.iter().copied().filter(|word| !listed(ASKING, word)).collect();
    let is_asked = rest.len() < words.len() || listed(PLAINLY_DATES, rest.first()?);
    is_asked.then(|| rest.join(" "))
}

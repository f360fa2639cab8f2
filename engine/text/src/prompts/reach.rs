//! Tells when words are meant for every project, and not only for the one that they were said in.

/// In lower case, without punctuation. These speak of the person's own projects.
const OWN: &str = "all my projects|all of my projects|all my repos|all of my repos|all my repositories|\
    all of my repositories|all my codebases|any of my projects|any of my repos|each of my projects|\
    every one of my projects|every project of mine|every project i work on|every repo i work on|any project i work on|\
    allen meinen projekten|alle meine projekte|tous mes projets|todos mis proyectos|todos os meus projetos|\
    tutti i miei progetti|al mijn projecten|wszystkich moich projektach|всех моих проектах|mọi dự án của tôi|\
    tất cả dự án của tôi|tất cả các dự án của tôi";
const OWN_UNSPACED: &[&str] = &["我所有的项目", "我的所有项目", "私のすべてのプロジェクト", "내 모든 프로젝트"];
/// In a statement of fact these may be about a product's own "projects".
const GENERAL: &str = "in all projects|for all projects|across all projects|in every project|for every project|\
    in any project|in all repos|across all repos|in every repo|in any repo|in all repositories|in every repository";
const DENIALS: &[&str] = &["not", "unlike", "nicht", "pas"];
/// What follows these picks some projects out.
const LIMITS: &[&str] = &["of", "in", "under", "within", "inside", "that", "which", "with", "where", "except", "here"];

fn holds(clause: &str, phrases: &str) -> bool {
    let words: Vec<_> = clause.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    phrases.split('|').any(|phrase| {
        let phrase: Vec<_> = phrase.split(' ').collect();
        words.windows(phrase.len()).enumerate().any(|(at, found)| {
            found == phrase
                && !words[at.saturating_sub(3)..at].iter().any(|word| DENIALS.contains(word))
                && !words.get(at + phrase.len()).is_some_and(|word| LIMITS.contains(word))
        })
    })
}

/// `is_wish` tells that `text` is known to be a rule or a preference. Words in quotes do not count.
pub fn is_for_every_project(text: &str, is_wish: bool) -> bool {
    let text = text.to_lowercase();
    let unquoted = text.split(['"', '`', '“', '”']).step_by(2);
    unquoted.flat_map(|part| part.split([',', '.', ';', ':', '\n'])).any(|clause| {
        holds(clause, OWN) || OWN_UNSPACED.iter().any(|it| clause.contains(it)) || (is_wish && holds(clause, GENERAL))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_about_all_of_ones_projects_reach_them() {
        for text in ["In all my projects, use pnpm", "Never use npm in any of my repos.", "Use tabs in every project"] {
            assert!(is_for_every_project(text, true), "{text}");
        }
        for text in
            ["Use tabs here, not in all my projects", "Lint in every project of this repo", "Say \"all my repos\""]
        {
            assert!(!is_for_every_project(text, true), "{text}");
        }
        assert!(!is_for_every_project("Admins see the tasks in all projects", false));
    }
}

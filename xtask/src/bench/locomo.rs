//! Reads `locomo10.json` from snap-research/locomo: a memory for each turn, and an episode for each session.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::data::{DataSet, Memory, Query};

/// Its questions have no answer in the conversation.
const ADVERSARIAL: u8 = 5;

#[derive(Deserialize)]
struct Sample {
    sample_id: String,
    conversation: Map<String, Value>,
    qa: Vec<Question>,
}

#[derive(Deserialize)]
struct Turn {
    speaker: String,
    dia_id: String,
    text: String,
    blip_caption: Option<String>,
}

#[derive(Deserialize)]
struct Question {
    question: String,
    evidence: Vec<String>,
    category: u8,
}

pub fn parse(json: &str) -> Result<DataSet> {
    let mut set = DataSet::default();
    for Sample { sample_id: store, conversation, qa } in serde_json::from_str::<Vec<Sample>>(json)? {
        let first = set.memories.len();
        for (session, turns) in conversation.iter().filter(|(_, value)| value.is_array()) {
            let time = conversation.get(&format!("{session}_date_time")).and_then(Value::as_str).and_then(rfc_3339);
            let time = time.with_context(|| format!("{session} of {store} has no date"))?;
            for Turn { speaker, dia_id, text, blip_caption } in Vec::<Turn>::deserialize(turns)? {
                let photo = blip_caption.map(|caption| format!(" [image: {caption}]")).unwrap_or_default();
                let text = format!("{speaker}: {text}{photo}");
                let episode = Some(session.clone());
                let time = Some(time.clone());
                set.memories.push(Memory { id: dia_id, store: store.clone(), text, kind: None, episode, time });
            }
        }
        for Question { question, evidence, .. } in qa.into_iter().filter(|it| it.category != ADVERSARIAL) {
            // Some entries list several turns, and a few name one that does not exist.
            let named: Vec<&str> = evidence.iter().flat_map(|ids| ids.split([';', ',', ' '])).collect();
            let ids = set.memories[first..].iter().map(|memory| memory.id.clone());
            let relevant: Vec<String> = ids.filter(|id| named.contains(&id.as_str())).collect();
            if !relevant.is_empty() {
                set.queries.push(Query { store: store.clone(), text: question, relevant });
            }
        }
    }
    Ok(set)
}

/// From "1:56 pm on 8 May, 2023".
fn rfc_3339(time: &str) -> Option<String> {
    let words: Vec<&str> = time.split([' ', ':', ',']).filter(|word| !word.is_empty()).collect();
    let [hour, minute, half, "on", day, month, year] = words[..] else { return None };
    let hour = hour.parse::<u8>().ok()? % 12 + if half == "pm" { 12 } else { 0 };
    let month = "JanFebMarAprMayJunJulAugSepOctNovDec".find(month.get(..3)?)? / 3 + 1;
    Some(format!("{year}-{month:02}-{day:0>2}T{hour:02}:{minute}:00Z"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn turns_become_memories_and_evidence_labels() {
        let set = super::parse(
            r#"[{"sample_id": "c", "conversation": {"speaker_a": "Ann", "session_1_date_time": "12:05 am on 8 May, 2023",
                 "session_1": [{"speaker": "Ann", "dia_id": "D1:1", "text": "Look", "blip_caption": "a dog"}]},
                 "qa": [{"question": "What pet?", "evidence": ["D1:1; D9:9"], "category": 1},
                        {"question": "What car?", "evidence": ["D1:1"], "category": 5}]}]"#,
        )
        .unwrap();
        assert_eq!(set.memories[0].text, "Ann: Look [image: a dog]");
        assert_eq!(set.memories[0].time.as_deref(), Some("2023-05-08T00:05:00Z"));
        assert_eq!(set.queries.iter().map(|query| &query.relevant).collect::<Vec<_>>(), [&["D1:1"]]);
    }
}

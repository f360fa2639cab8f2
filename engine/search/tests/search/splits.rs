use super::*;

/// Everything about the hits but where they are stored.
fn outcome(parts: &[Part], query: &Query) -> Vec<(usize, Hit)> {
    let hits = search(parts, query).unwrap();
    hits.into_iter().map(|hit| (id_of(parts, &hit), Hit { part: 0, doc: 0, ..hit })).collect()
}

/// A made-up cosine for each document, which depends on its id alone. Some have none.
fn cosines(segment: &Segment) -> Vec<f32> {
    let ids = segment.payloads(&(0..segment.len()).collect::<Vec<_>>()).unwrap();
    let cosine = |id: Vec<u8>| Rng::with_seed(String::from_utf8(id).unwrap().parse().unwrap()).f32();
    ids.into_iter().map(cosine).map(|cosine| if cosine > 0.8 { f32::NAN } else { cosine }).collect()
}

#[test]
fn hits_do_not_depend_on_splits_or_hidden_documents() {
    for seed in 0..12 {
        let mut dice = Rng::with_seed(seed);
        let count = dice.usize(1..400);
        let mut piles = vec![Vec::new(); dice.usize(1..5)];
        let mut visible = Vec::new();
        for mut document in random_documents(&mut dice, count) {
            if dice.u8(..4) == 0 {
                document.keys.push("hidden".into())
            } else {
                visible.push(document.clone())
            }
            let pile = dice.usize(..piles.len());
            piles[pile].push(document);
        }
        let load = |documents| {
            let segment = segment(documents);
            (segment.lookup("hidden").unwrap(), cosines(&segment), segment)
        };
        let (whole, split) = ([load(visible)], piles.into_iter().map(load).collect::<Vec<_>>());
        let [whole, split] = [&whole[..], &split].map(|loaded| {
            let parts = loaded.iter().map(|(hidden, cosines, segment)| Part {
                is_found_by_words: false,
                hidden,
                similarity: (seed % 3 == 0).then_some(cosines),
                ..Part::new(segment)
            });
            parts.collect::<Vec<_>>()
        });
        for words in [1, 3, 8, 200] {
            let text = babble(&mut dice, words) + ["", " kaloim", " last week"][dice.usize(..3)];
            let filtered = Query { classes: 0b101, since: Some(NOW - 9 * DAY), ..recall(&text) };
            for query in [recall(&text), prompt(&text), filtered] {
                assert_eq!(outcome(&split, &query), outcome(&whole, &query), "seed {seed}: {query:?}");
            }
        }
    }
}

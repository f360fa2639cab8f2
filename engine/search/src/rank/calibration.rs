//! What ranking must know about an embedding model, measured by giving it a few fixed sentences.
//!
//! Models differ in the cosine that they give unrelated texts, from about 0 to over 0.7, and in the languages that they
//! read. Measuring both works for a model of any name, local or remote.

/// Measure it once for each model, with [`Calibration::of`], and keep it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Calibration {
    /// The usual cosine between texts that have nothing in common.
    pub unrelated: f32,
    /// Whether it reads languages other than English. If not, it has no say on queries in them.
    pub multilingual: bool,
}

const SUBJECTS: usize = 4;
/// A translation must come this much closer to its original than the translations of other sentences do.
const TRANSLATION_LEAD: f32 = 0.3;

impl Calibration {
    /// Unrelated sentences in English, and then the same in Chinese and in Russian.
    pub const PROBES: [&str; 3 * SUBJECTS] = [
        "The server refuses connections after a restart.",
        "Which flowers grow well in the shade?",
        "Round each price down before adding tax.",
        "She plays the violin every evening.",
        "服务器重启后拒绝连接。",
        "哪些花在阴凉处长得好？",
        "加税之前先把每个价格向下取整。",
        "她每天晚上拉小提琴。",
        "Сервер отклоняет соединения после перезапуска.",
        "Какие цветы хорошо растут в тени?",
        "Округляйте каждую цену вниз перед добавлением налога.",
        "Она каждый вечер играет на скрипке.",
    ];

    /// `vectors` are the model's for [`PROBES`](Self::PROBES), in order and of unit length.
    pub fn of(vectors: &[Vec<f32>]) -> Self {
        let (english, translated) = vectors.split_at(SUBJECTS.min(vectors.len()));
        let mean = |others: &[Vec<f32>], same_subject: bool| {
            let pairs = others.iter().enumerate().flat_map(|(at, other)| {
                let subjects = english.iter().enumerate();
                subjects
                    .filter(move |(subject, _)| (*subject == at % SUBJECTS) == same_subject)
                    .map(move |it| (it.1, other))
            });
            let cosines: Vec<f32> = pairs.map(|(a, b)| a.iter().zip(b).map(|(a, b)| a * b).sum()).collect();
            cosines.iter().sum::<f32>() / cosines.len().max(1) as f32
        };
        let scale = Self { unrelated: mean(english, false).clamp(0.0, 0.95), multilingual: false };
        let lead = scale.closeness(mean(translated, true)) - scale.closeness(mean(translated, false));
        Self { multilingual: lead >= TRANSLATION_LEAD, ..scale }
    }

    /// A cosine on a scale where unrelated texts have 0 and equal ones 1.
    pub(super) fn closeness(self, cosine: f32) -> f32 {
        ((cosine - self.unrelated) / (1.0 - self.unrelated)).clamp(-1.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A model whose vectors share one direction, and have one more that `direction` picks from a probe's index.
    fn measure(shared: f32, direction: impl Fn(usize) -> usize) -> Calibration {
        let vector = |probe| {
            let mut vector = vec![0.0; Calibration::PROBES.len() + 1];
            vector[0] = libm::sqrtf(shared);
            vector[1 + direction(probe)] = libm::sqrtf(1.0 - shared);
            vector
        };
        Calibration::of(&(0..Calibration::PROBES.len()).map(vector).collect::<Vec<_>>())
    }

    #[test]
    fn a_model_is_multilingual_if_translations_meet() {
        for shared in [0.0, 0.8] {
            assert!(measure(shared, |probe| probe % SUBJECTS).multilingual);
            assert!(!measure(shared, |probe| probe).multilingual);
            assert!((measure(shared, |probe| probe).unrelated - shared).abs() < 1e-4);
        }
        assert_eq!(Calibration::of(&[]), Calibration::default());
    }
}

//! Recognises prompts that carry no subject: assent, thanks, greetings, "go on".
//!
//! Invariant: one word outside the tables makes a prompt more than chatter.

const MAX_BYTES: usize = 160;

/// One row a language, in lower case, for scripts that put spaces between words.
const WORDS: &[&str] = &[
    "ok okay k kk yes yep yeah yup y n no nope nah sure fine good great nice cool perfect awesome excellent amazing \
     brilliant lovely sweet neat right correct exactly alright agreed approved lgtm sgtm thanks thank thx ty tysm \
     cheers you a lot so much very many please pls plz continue proceed resume go going on ahead keep carry next do \
     it that this that's thats it's its is looks look sounds seems works worked working now to me for all done well \
     job work got makes sense understood i see hi hello hey there morning bye goodbye night later problem worries \
     let's lets and then again try retry wait stop hmm hm ah oh wow lol haha oops sorry never mind nevermind nvm \
     the help just with of course indeed really ready finish what not yet",
    "vâng vang dạ da ừ ừm ờ uh oke được duoc rồi roi tốt tot lắm lam quá qua cảm cám cam ơn on bạn ban nhé nhe nha \
     tiếp tiep tục tuc đi di làm ổn đúng dung không khong xin chào chao tuyệt tuyet vời voi hay nhiều nhieu ạ sao",
    "네 예 응 아니 아니요 아니오 좋아 좋아요 좋습니다 좋네요 감사합니다 감사해요 고마워 고마워요 고맙습니다 계속 계속해 \
     계속해줘 계속하세요 진행 진행해 진행해줘 진행해주세요 해줘 해주세요 주세요 알겠어 알겠어요 알겠습니다 오케이 안녕 \
     안녕하세요 완벽해요 다음 그래 맞아 맞아요 ㅇㅇ ㅇㅋ",
    "ja nein danke dank vielen schön sehr gut super prima passt weiter mach machen weitermachen bitte sieht aus alles \
     klar genau perfekt hallo tschüss kein das so los fortfahren guten morgen funktioniert",
    "oui non merci beaucoup bien très parfait d'accord continuez continuer vas y allez c'est bon ça marche bonjour \
     salut s'il te vous plaît pas de problème génial nickel",
    "sí si gracias muchas vale bueno muy perfecto continúa continua continuar sigue adelante por favor hola listo \
     dale genial se ve acuerdo claro hay problema funciona",
    "sim não nao obrigado obrigada muito bom ótimo otimo perfeito pode prossiga segue seguir olá ola oi valeu beleza \
     certo tudo bem está tá ficou sem",
    "sì grazie mille va bene benissimo ottimo perfetto procedi vai avanti pure ciao d'accordo per favore nessun",
    "nee bedankt dankjewel je wel goed ga door verder doorgaan oké ziet er uit hoi top mooi graag geen probleem",
    "tak nie dzięki dzieki dziękuję dziekuje dobrze dobra świetnie kontynuuj dalej proszę cześć wygląda działa jasne",
    "да нет ок окей спасибо большое хорошо отлично супер продолжай продолжайте продолжить дальше давай привет \
     пожалуйста ладно понятно всё все работает верно ага",
];

/// Chinese and Japanese, which are matched piece by piece, longest first.
const PIECES: &str = "好 的 了 吧 啊 呀 啦 哦 嗯 行 对 對 是 不 可以 继续 繼續 请 請 谢谢 謝謝 多谢 感谢 你 您 很 非常 \
    太 棒 不错 不錯 没问题 沒問題 没事 收到 明白 知道 看起来 完美 辛苦 下一步 开始 就这样 再见 哈 \
    はい いいえ うん ええ 了解 承知 しました です ます ね よ ありがとう ございます ございました どうも 続けて 続き \
    続行 進めて して ください お願い おねがい します いい 良い 良さそう よさそう 大丈夫 完璧 わかりました 分かりました \
    オッケー こんにちは おはよう お疲れ様 次 へ を で それ そのまま 問題ない 問題ありません 助かりました ok";

/// Whether `text` only acknowledges, thanks, greets or says to go on. Text without a letter does no more.
pub fn is_chatter(text: &str) -> bool {
    if text.len() > MAX_BYTES {
        return !text.contains(char::is_alphanumeric);
    }
    let text = text.to_lowercase().replace('’', "'");
    text.split(|c: char| !c.is_alphanumeric() && c != '\'').all(|word| {
        let is_choice = word.len() <= 2 && word.bytes().all(|b| b.is_ascii_digit());
        is_choice || WORDS.iter().any(|row| row.split(' ').any(|entry| entry == word)) || is_made_of_pieces(word)
    })
}

fn is_made_of_pieces(mut word: &str) -> bool {
    while let Some(len) = PIECES.split(' ').filter(|piece| word.starts_with(piece)).map(str::len).max() {
        word = &word[len..];
    }
    word.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chatter_has_no_subject() {
        let chatter = "OK|continue|Thanks, that’s perfect!|go ahead please|👍|2||好的，继续吧|ありがとうございます|\
            네, 계속해 주세요|cảm ơn nhé|tiep tuc di|Danke, sieht gut aus|oui, vas-y|sí, adelante|pode continuar|\
            va bene|ga door|dzięki|да, продолжай";
        for text in chatter.split('|') {
            assert!(is_chatter(text), "{text:?}");
        }
        for text in ["ok, now add tests", "no, use pnpm", "continue the migration", "继续写测试", "port 8080", "deploy"]
        {
            assert!(!is_chatter(text), "{text:?}");
        }
    }
}

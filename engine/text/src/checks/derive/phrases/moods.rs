//! Phrases that forbid, insist, allow or take back.

use crate::checks::derive::lexicon::Meaning::Roles;
use crate::checks::derive::lexicon::Role::*;

#[rustfmt::skip]
pub(super) const TABLE: super::Table = &[
    (Roles(&[Never]), &[
        "never|never ever|not|no|no more|don't|dont|do not|mustn't|shouldn't|cannot|can't|may not|avoid|avoided|stop",
        "quit|refrain from|under no circumstances|at no point|on no account|is not allowed|are not allowed",
        "isn't allowed|aren't allowed|not allowed|is not permitted|are not permitted|not permitted|are not allowed to",
        "are not permitted to|you're not allowed to|not allowed to|is not to be|are not to be|you are not to|banned",
        "forbidden|forbidden to|forbidden from|banned from|prohibited|disallowed|outlawed|nobody should|no one should",
        "nobody may|will not|won't|no-go|no-no|is never allowed|are never allowed|is never to be|are never to be",
        "no longer|i don't want you to|i do not want you to|i never want you to|i don't want you|i don't want",
        "i do not want|we don't want|i never want|i don't ever want|don't you dare|i'd rather you didn't|ban|forbid",
        "steer clear of|nothing|is not an option|is not acceptable|are not acceptable|unacceptable|is not ok",
        "is not okay|out of the question|verboten|zero|enough with|knock off|is not used|are not used|isn't used",
        "you don't get to|you don't ever|you do not ever|ditch|off the table|neither|none of",
        "i hate it when you|i hate when you|i don't like it when you|i don't like when you|never try to|don't try to",
        "do not try to|stop trying to|never attempt to|do not attempt to|don't attempt to|don't bother|never bother",
        "don't even think about|don't go|there is no reason to|there's no reason to|we never want|hold off on",
        "has no place|have no place|is illegal|is a hard no|is blocked|are blocked|blacklisted|you're not to|no-one should",
        "is my job|is not your job|isn't your job|is for me to do|is for humans only|is reserved for humans",
        "不要|别|別|不准|不许|不得|不能|不可以|不可|禁止|严禁|切勿|勿|不|绝不|不允许|避免|不应该|不应|杜绝|不再",
        "không|đừng|không được|không bao giờ|đừng bao giờ|cấm|tránh|không được phép|chứ không phải|không phải|ko",
        "không nên|nghiêm cấm|bị cấm",
        "ない|ません|するな|いけない|いけません|ならない|厳禁|避け|やめ|ダメ|だめ|駄目|ng|不可です",
        "금지|마세요|마라|마십시오|말 것|말아|지 마|안 됩니다|안 돼|않습니다|않는다",
        "nicht|nie|niemals|kein*|verboten ist|untersagt|vermeide*|auf keinen fall|keinesfalls|pas|interdit*",
        "évite*|aucun*|prohibid*|evita|evitar|não|evite|proibid*|nada de|non|vietato|niente|niet|nooit|geen|verboden",
        "nigdy nie|не|никогда не|нельзя|запрещ*|никаких",
    ]),
    (Roles(&[Ever]), &["nunca|jamás|jamais|mai|nigdy|никогда|nichts|rien|nada|nulla|niets|ничего"]),
    (Roles(&[Never, Use]), &["不用|禁用|弃用", "使うな", "쓰지 마|쓰지 마세요"]),
    (Roles(&[Never, Edit]), &[
        "read-only|read only|readonly|hands off|stay out of|keep out of|alone|untouched|unchanged|protected|frozen",
        "immutable|untouchable|keep your hands off|as is|as-is|as it is|as they are|sacred|locked down",
        "keep your changes out of|keep changes out of|keep your edits out of|not yours to edit|not yours to change",
        "not yours to touch|write-protected|no-touch|do-not-touch|set in stone|keep your hands out of|hands out of",
        "只读", "chỉ đọc|giữ nguyên", "触るな|読み取り専用", "finger weg von|schreibgeschützt|in ruhe",
        "en lecture seule|de solo lectura|somente leitura|только для чтения",
    ]),
    (Roles(&[Never, Edit, Use]), &["off-limits|off limits|out of bounds|stay away from|keep away from|tabu|taboo"]),
    (Roles(&[Never, Add, CommitMessage]), &[
        "out of commit messages|out of commits|out of the commit message|out of my commits|out of your commits",
        "out of the commit messages|off commits|off commit messages|off my commits|off your commits",
    ]),
    (Roles(&[Never, Add]), &["omit|leave out|leave off"]),
    (Roles(&[Always]), &[
        "always|every time|at all times|consistently|every|each|mandatory|required|non-negotiable",
        "总是|始终|一律|一定要|务必|统一|永远|每次", "luôn|luôn luôn|bắt buộc", "常に|必ず|いつも|必須", "항상|반드시",
        "immer|stets|toujours|siempre|sempre|altijd|zawsze|всегда",
    ]),
    (Roles(&[Must]), &[
        "must|should|shall|may|needs|need|requires|require|has to|have to|needs to|need to|make sure to|make sure you",
        "make sure|be sure to|remember to|ensure|i want you to|i need you to",
        "don't forget|do not forget|never forget|don't forget to|do not forget to|never forget to|never omit|don't omit",
        "do not omit|ought to|is supposed to|are supposed to",
        "必须|应该|需要|记得|别忘了", "phải|cần", "muss|müssen|darf|dürfen|darfst|soll*|doit|doivent|dois|faut|il faut|il ne faut",
        "debe|deben|debes|deve|devem|moet|mag",
    ]),
    (Roles(&[Only]), &[
        "only|exclusively|only ever|solely", "只|只能|仅", "chỉ", "のみ|だけ", "만",
        "nur|ausschließlich|uniquement|seulement|exclusivement|solo|sólo|apenas|somente|alleen|tylko|только",
    ]),
    (Roles(&[Always, Use]), &["always prefer|stick to|stick with|standardize on|standardise on|standardized on"]),
    (Roles(&[Prefer]), &[
        "prefer|prefers|preferred|favor|favour|lean towards", "优先|推荐", "ưu tiên", "優先", "bevorzug*|préf*|privilégi*|prefi*",
    ]),
    (Roles(&[Except]), &[
        "unless|except|exception|exceptions|excluding|until|apart from|aside from|applies|apply only|does not apply",
        "doesn't apply|last resort|for now|this time|ask first|ask me first|without asking|without approval",
        "without permission|no longer applies|just kidding|where possible|if possible|when possible",
        "除非|除了|除外|例外|暂时|这次|尽量", "trừ khi|ngoại trừ|trừ", "以外|除く|除き|ただし|限り|今回|なるべく|できるだけ",
        "제외|가급적", "außer|ausser|es sei denn|ausnahme|sauf|à moins|excepto|salvo|a menos que|exceto|tranne",
        "a meno che|tenzij|behalve|chyba że|кроме|если только",
    ]),
    (Roles(&[Besides]), &["other than|anything but|anything other than|besides|anything except"]),
    (Roles(&[Today]), &["today|tonight|this week|right now|at the moment|yet", "今天", "hôm nay", "今日", "heute|hoy|hoje"]),
    (Roles(&[Allowed]), &[
        "fine|ok|okay|allowed|permitted|acceptable|exempt|you can|feel free to|go ahead|fair game",
        "可以|没问题|允许", "được phép|có thể", "大丈夫|構わない|してもよい|してもいい",
        "erlaubt|in ordnung|autorisé|permitido|consentito|можно",
    ]),
    (Roles(&[Absent]), &[
        "isn't installed|is not installed|not installed|aren't installed|isn't available|is not available|is unavailable",
        "isn't supported|is not supported|is unsupported|doesn't work|does not work|won't work|is broken|is deprecated",
        "is gone|is dead|is out|is obsolete|has been removed|was removed|doesn't exist|does not exist|is retired",
    ]),
    // At the start of a statement, what is left of a reason whose subject was filler.
    (Roles(&[Pronoun, Opaque]), &["is not|are not|did not|does not|there is no|there are no|there's no"]),
    (Roles(&[Opaque]), &[
        "commit and push|don't keep|do not keep|never keep|not always|don't always|do not always|you never|you don't",
        "you do not|you always|i never|i don't|i do not|not only|not just|no need|don't have to",
        "do not have to|don't need to|do not need to|don't need|don't have|do not have|we have no",
        "not running|never stop|don't stop|don't just|do not just|i can't|i cannot",
        "can't run|cannot run|won't run|not necessary|not needed|not required|forget|hesitate|afraid|assume",
        "不一定|不必|忘|犹豫|不会", "quên|ngại", "忘れ|なくても|なければ|ないと|必要", "잊", "vergiss|oublie*|olvid*|esqueça",
    ]),
];

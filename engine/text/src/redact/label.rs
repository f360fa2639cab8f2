//! Recognises the names and words that say a secret follows.
//!
//! Invariant: the end of a name says what it holds. `api_token` and `API_TOKEN_PROD` hold a secret; `token_count` and
//! `password_file` do not.

use super::{listed, shape};

/// How much a label promises, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    /// "key" or "auth": usually innocent.
    Vague,
    /// Labels a machine-made secret.
    Token,
    /// Labels a secret that a person may have chosen, so even a plain word.
    Password,
}

/// Lower-case endings of names with their separators removed. The first match wins.
const ENDINGS: &[(Label, &[&str])] = &[
    (Label::Password, &["password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "wachtwoord"]),
    (
        Label::Password,
        &["dbpass", "dbpwd", "dbpw", "sshpass", "requirepass", "storepass", "keypass", "becomepass", "senha"],
    ),
    (Label::Token, &["secret", "token", "credential", "credentials", "authorization", "bearer", "cookie"]),
    (Label::Token, &["apikey", "secretkey", "accesskey", "privatekey", "authkey", "signingkey", "encryptionkey"]),
    (Label::Token, &["masterkey", "licensekey", "accountkey", "appkey", "adminkey", "servicekey", "rolekey"]),
    (Label::Token, &["subscriptionkey", "sessionkey", "keybase", "keydata", "functionskey", "bearerauth"]),
];

/// Words that count only as a whole part of a name: `SMTP_PASS`, but not `bypass`.
const LAST_PARTS: &[(&str, Label)] = &[
    ("pass", Label::Token),
    ("pwd", Label::Token),
    ("pw", Label::Token),
    ("pat", Label::Vague),
    ("key", Label::Vague),
    ("auth", Label::Vague),
    ("creds", Label::Vague),
    ("sig", Label::Vague),
];

/// Last parts of a name that only say which of several secrets it is.
const VARIANTS: &str =
    "prod production dev staging stage test live local old new backup admin root value plain raw b64 base64 hex";
/// Last parts of a name that is about a secret and holds none.
const ATTRIBUTES: &str = "id hash sha digest arn name address";

/// `.npmrc` keeps a name and a password under it.
pub(super) const NPM_AUTH: &str = "_auth";

/// Labels that are not one ASCII word, in lower case.
pub(super) const PHRASES: &[(Label, &[&str])] = &[
    (Label::Password, &["密码", "密碼", "口令", "パスワード", "비밀번호", "пароль", "Пароль", "contraseña", "hasło"]),
    (Label::Password, &["mật khẩu", "Mật khẩu", "mat khau", "mot de passe", "Mot de passe", "Contraseña", "Hasło"]),
    (Label::Token, &["密钥", "秘钥", "金鑰", "令牌", "トークン", "シークレット", "APIキー", "토큰", "токен", "Токен"]),
    (
        Label::Token,
        &[
            "Schlüssel",
            "clé API",
            "clé secrète",
            "clave secreta",
            "clave API",
            "chave secreta",
            "ключ API",
            "ключ",
            "khóa API",
            "khoá API",
            "vault login",
        ],
    ),
    (Label::Password, &["IDENTIFIED BY", "identified by"]),
];

/// The label that `name` is. `previous` is the word before it, for labels of two words such as "API key".
pub(super) fn of_name(previous: &str, name: &str) -> Option<Label> {
    if name == NPM_AUTH {
        return Some(Label::Password);
    }
    by_ending(previous, name).or_else(|| {
        let (stem, last) = name.rsplit_once('_')?;
        if listed(VARIANTS, last) {
            return by_ending("", stem);
        }
        let is_variable = !name.bytes().any(|b| b.is_ascii_lowercase()) && !listed(ATTRIBUTES, last);
        by_ending("", stem).filter(|label| is_variable && *label > Label::Vague).map(|_| Label::Vague)
    })
}

fn by_ending(previous: &str, name: &str) -> Option<Label> {
    let name = name.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
    let ends_with = |ending: &str| {
        let letters = name.bytes().rev().chain(previous.bytes().rev()).filter(u8::is_ascii_alphanumeric);
        letters.map(|b| b.to_ascii_lowercase()).take(ending.len()).eq(ending.bytes().rev())
    };
    let [.., second_last, last] = *name.as_bytes() else { return None };
    let tail = [second_last.to_ascii_lowercase(), last.to_ascii_lowercase()];
    let matches = |ending: &&str| ending.as_bytes().last_chunk() == Some(&tail) && ends_with(ending);
    if let Some((label, _)) = ENDINGS.iter().find(|(_, endings)| endings.iter().any(matches)) {
        let is_bookmark = ["progresstoken", "pagetoken", "nexttoken", "continuationtoken"].into_iter().any(ends_with);
        return (!is_bookmark).then_some(*label);
    }
    let (word, label) = LAST_PARTS.iter().find(|(word, _)| matches(word))?;
    let part = shape::parts(name).last().filter(|part| part.eq_ignore_ascii_case(word))?;
    let is_variable = part.len() < name.len() && !name.bytes().any(|b| b.is_ascii_lowercase());
    Some(if is_variable && *label == Label::Token { Label::Password } else { *label })
}

//! Every secret here is made up, and assembled at run time so that no scanner takes it for a leak.

use super::*;

/// SplitMix64, so that a seed replays a run.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    fn base62(&mut self, len: usize) -> String {
        let alphabet: Vec<char> = ('0'..='9').chain('a'..='z').chain('A'..='Z').collect();
        (0..len).map(|_| alphabet[self.below(alphabet.len())]).collect()
    }
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(screen(text), expected, "screening {text:?}");
    assert_eq!(screen(expected), expected, "screening twice changed the result");
}

/// `§` in each template stands for the secret.
#[track_caller]
fn check_redacts(secret: &str, templates: &[&str]) {
    for template in templates {
        check(&template.replace('§', secret), &template.replace('§', REDACTED));
    }
}

const ANYWHERE: &[&str] = &["§", "use § here.", "It is §.", "请用§调用", r#"{"a":"x\n§"}"#, "(§)", "a%3D§"];

const ASSIGNMENTS: &[&str] = &[
    "export DB_PASSWORD=§ && make",
    "PGPASSWORD=§ psql",
    "SMTP_PASS='§'",
    "password: §",
    r#"{"user":"bo","password":"§"}"#,
    r#"{\"password\": \"§\"}"#,
    r#"const PASSWORD: &str = "§";"#,
    "Server=db;Password=§;Database=shop",
    "run --password § --verbose",
    "run --password=§",
    "<password>§</password>",
    "<password>\n  §\n</password>",
    "password = f'§'",
    "the password is §.",
    "The password for the staging database is §",
    "数据库密码是§，别外传",
    "パスワードは§です",
    "mật khẩu là §",
    "postgres://shop:§@db.internal:5432/shop",
    "redis://:§@cache",
    "mysql -u root -p§ shop",
    "curl -u bo:§ localhost",
    "sshpass -p '§' true",
    "DB_PASSWORD_PROD=§",
    "- name: DB_PASSWORD\n  value: \"§\"",
    "CREATE USER bo IDENTIFIED BY '§';",
    "echo '§' | docker login --password-stdin",
    r#"get(url, auth=("bo", "§"))"#,
    r#"password: Optional[str] = "§""#,
];

#[test]
fn provider_tokens_go_wherever_they_stand() {
    let mut random = Random(1);
    for provider in tokens::PROVIDERS {
        for prefix in provider.prefixes {
            check_redacts(&format!("{prefix}{}", random.base62(provider.min_body)), ANYWHERE);
            let too_short = format!("{prefix}{}", random.base62(provider.min_body - 1));
            check(&too_short, &too_short);
        }
    }
    check_redacts(&format!("{}:AA{}", 1_234_567_890, random.base62(33)), &ANYWHERE[..6]);
    check_redacts(&format!("eyJ{}.eyJ{}.{}", random.base62(17), random.base62(40), random.base62(43)), ANYWHERE);
}

#[test]
fn private_keys_go_even_when_cut_short() {
    let line = Random(2).base62(64);
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA {} KEY-----", "PRIVATE"));
    for newline in ["\n", "\r\n", "\\n", " "] {
        check_redacts(&[&begin, &line, &line, "Zg==", &end].join(newline), &["before § after"]);
        check_redacts(&[&*begin, &line, &line].join(newline), &["before §\nand so on"]);
    }
    let mention = format!("the file starts with {begin} and has no passphrase");
    check(&mention, &mention);
}

#[test]
fn passwords_go_however_weak() {
    for password in ["hunter2", "swordfish", "Tr0ub4dor&3", "p@ss/w0rd!", "20240131"] {
        check_redacts(password, ASSIGNMENTS);
    }
    check_redacts("correct horse battery staple", &["passphrase = \"§\""]);
    check_redacts("hunter22", &["log in with password § please", "密码§", "Password:\n§", "user: bo, pass: §"]);
    check_redacts("hunter22", &["define('DB_PASSWORD', '§');", "db.setPassword(\"§\")"]);
    check_redacts("EjDNzsGkxXSD", &["POSTGRES_PASSWORD: §"]);
}

#[test]
fn colour_and_escapes_hide_nothing() {
    for template in ASSIGNMENTS {
        let coloured = template.replace('§', "\u{1b}[1;32mhunter22\u{1b}[0m");
        assert_eq!(printable(&screen(&coloured)), template.replace('§', REDACTED));
        check_redacts("hun\u{1b}[1mter\u{200b}22", &[template]);
    }
    check_redacts(
        "fake-pw-1234",
        &[
            "\u{1b}[36mDB_PASSWORD\u{1b}[0m=§",
            "DB_PASS\u{ad}WORD\u{a0}= §",
            r"DB_PASSWORD=\u001b[32m§\u001b[0m",
            "\u{1b}]8;;https://bo:§@example.com\u{7}link",
            r#"{\\\"password\\\":\\\"§\\\"}"#,
            r#"{\\\\\\\"password\\\\\\\": \\\\\\\"§\\\\\\\"}"#,
            "{&quot;password&quot;:&quot;§&quot;}",
            "next=login%3Fpassword%3D§%26page%3D2",
            "password%253D§",
            "postgres%3A%2F%2Fbo%3A§%40db.internal",
        ],
    );
    assert!(!screen("<password><![CDATA[hunter22]]></password>").contains("hunter"));
    check("a <pri\u{1b}[1mvate>b</private> c", "a  c");
}

#[test]
fn values_over_several_lines_go_whole() {
    for newline in ["\n", "\r\n"] {
        let check = |secret: &str, templates: &[&str]| {
            for template in templates {
                check_redacts(&secret.replace('\n', newline), &[&template.replace('\n', newline)]);
            }
        };
        let blocks = [
            "password: |\n  §",
            "- password: >+ # why\n  §\nuser: bo",
            "password = \"\"\"\n§\n\"\"\"\nuser = 1",
            "password = <<-EOT\n  §\n  EOT\nuser = 1",
        ];
        for secret in ["first-line-1\n  fake-pw-1234", "fake pass phrase", "One\n\n  two"] {
            check(secret, &blocks);
        }
        check("fake-pw-1234", &["export DB_PASSWORD=\\\n§", "mysql -u bo \\\n  -p§ shop"]);
        check("fake-\\\npw-1234", &["export DB_PASSWORD=§ && make"]);
        check("fake-\npw-1234", &["DB_PASSWORD=\"§\" make"]);
        check("fake-\" +\n \"pw-1234", &["password = \"§\";"]);
        check("fa\"\n  \"ke-pw-1234", &["password = (\n  \"§\"\n)"]);
    }
}

#[test]
fn passwords_known_by_position_go() {
    let positions = [
        "bo:§@tcp(db:3306)/shop",
        "bo:§@/shop",
        "DSN=bo:§@db.internal:5432/shop",
        "sqlplus -S bo/§@db",
        "jdbc:oracle:thin:bo/§@db",
        "machine example.com login bo password §",
        "machine example.com\n  login bo\n  password §\n",
        "_auth=§",
        "db:5432:shop:bo:§",
        "*:*:*:bo:§",
        "htpasswd -b users bo §",
        "htpasswd -nbB -C 10 bo § > users",
        "ldapsearch -D bo -w § -b dc=shop",
        "smbclient //files/shop -U bo%§",
        "openssl pkcs12 -passin pass:§ -in a.p12",
        "rabbitmqctl add_user bo §",
        "echo 'bo:§' | chpasswd",
    ];
    check_redacts("fake-pw-1234", &positions);
    check_redacts("swordfish", &positions);
    check_redacts("fakepassword", &positions[..8]);
    check_redacts(
        "fake pw 1234",
        &["Server=db;Password=§;", "\"Pwd=§; Server=db\"", "Host=db;Password=§", "ldapadd -w '§'", "DB_PASSWORD='§'"],
    );
}

#[test]
fn base64_hides_nothing() {
    let encoded = |text| base64::Engine::encode(&base64::engine::general_purpose::STANDARD, text);
    check_redacts(&encoded("bo:swordfish"), &["send Basic § with it", "_auth=§"]);
    check_redacts(&encoded("DB_PASSWORD=hunter22"), &["echo § | base64 -d"]);
    let innocent = format!("Basic {}", encoded("nothing to hide in here"));
    check(&innocent, &innocent);
}

#[test]
fn labelled_tokens_go() {
    let labelled = [
        "export API_TOKEN=§",
        "then set apiKey: '§', and retry",
        "curl -H 'Authorization: Bearer §' localhost",
        r#"{"Authorization": "Basic §"}"#,
        "X-Api-Key: §",
        "GET /v1?access_token=§&page=2",
        "deploy --token § now",
        "aws_secret_access_key = §",
        "the API key for staging is §",
        "令牌：§。",
        "STRIPE_KEY=§",
        "TOKEN_GITHUB=§",
        "token: >-\n  §",
        r#"variable "api_token" { default = "§" }"#,
        r#"{"name": "API_TOKEN", "value": "§"}"#,
        r#"let token = String::from("§");"#,
        "process.env.API_TOKEN || '§'",
        "| API key | § |",
        "la clé API est §",
        "https://§@example.com/repo.git",
    ];
    let random = Random(3).base62(32);
    for token in [&random, &"9f86d081884c7d65".repeat(2), "3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c", &random.repeat(40)] {
        check_redacts(token, &labelled[..labelled.len() - usize::from(token.len() > 500)]);
    }
    check_redacts(&random, &["here is the key you wanted, §", "use § as the token", "my secret (do not share) §"]);
}

#[test]
fn ordinary_text_stays() {
    for text in [
        "the token is refreshed hourly",
        "The password is stored in the vault. If the password is wrong, say so; the password is hashed.",
        "the password is bcrypt-hashed before it is saved",
        "Fixed the token refresh in 2c26b46b68ffc68ff99b453c1d30413413422d70",
        "the token for request 3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c expired",
        "cache key: 2c26b46b68ffc68ff99b453c1d30413413422d70",
        "API_TOKEN=$TOKEN PASSWORD=${DB_PASSWORD} SECRET=<key> KEY_TOKEN=your-token-here",
        "Authorization: Bearer <token>",
        "uses Bearer authentication",
        "max_tokens=4096 token_count = 12345678 password_file=/run/secrets/db",
        "PWD=/home/dev/shop2 private_key: ~/.ssh/id_ed25519",
        "let token = lexer.next_token(); let password = form.password.clone();",
        "fn login(password: &str, token: Option<Token2>) {}",
        "connect(user=user, password=password)",
        "password = os.environ[\"DB_PASSWORD\"]",
        r#"{"password": "Enter your password", "token": "identifier"}"#,
        "password: String,",
        "https://example.com:8080/@scope/pkg ssh://git@example.com:22/a.git postgres://user:password@host",
        "the class sk-folding-cube-container-large and task-1234567890abcdefghijklmn",
        "the key function is parseHttp2SettingsFrameHeader in src/net/http2/settings_frame.rs",
        "mkdir -p build && docker run mysql -p3306:3306",
        "paste your <private key> here",
        "密码是必填项",
        r#"fields = ["password", "username"]; {"progressToken": "progress-1"}"#,
        "password:\n  type: string\ntoken:\n  required",
        "SECRET_ID=2c26b46b68ffc68ff99b453c1d30413413422d70 TOKEN_TTL=3600",
        "echo $TOKEN | docker login --password-stdin",
        "\u{1b}[31merror\u{1b}[0m: the password is wrong\r\n100%25 \\\"quoted\\\"",
        "password: |\n  ${{ secrets.DB }}\nuser: bo",
        "def ask():\n    \"\"\"Prints Password:\"\"\"\n    return read()",
        "The machine needs login and password rotation. Basic authentication is off.",
        "npm:left-pad@1.3.0 node:20@sha256:1234abcd fe80:1234:ab:cd:ef src/a.rs:1204:17:error:oops",
        "htpasswd -c users bo && sqlplus / as sysdba && sqlplus @db/setup.sql && ldapsearch -W -D bo",
        "Server=db;Password={0};",
    ] {
        assert!(matches!(screen(text), Cow::Borrowed(_)), "{text:?} became {:?}", screen(text));
    }
}

#[test]
fn private_spans_go() {
    check("a <private>b</private> c", "a  c");
    check("a <PRIVATE>b\nb</Private >c<private>d</private>", "a c");
    check("a <private>b <private>c</private> d</private> e", "a  e");
    check("a <private reason=\"x\">b", "a ");
    check("a <pri<private>b</private>vate>c", "a ");
    check("a </private> b", "a </private> b");
}

#[test]
fn screening_is_idempotent_on_any_text() {
    let fragments: Vec<&str> = "<private>|</private>|<|>|password|API_TOKEN|key|--token|密码|是|=|:| | | is |\"|'|\\|\n|@|/|\
        ://|Bearer |Basic |sk-|eyJ|.|,|&|hunter2|é|mysql -p|curl -u |-----BEGIN |PRIVATE KEY-----|[redacted]|\u{1b}|[|\r|\
        %3D|\" + \"|\"\"\"|<<A\n|: >\n |htpasswd -nb |@tcp(|;Server=|_auth"
        .split('|')
        .collect();
    for seed in 0..20_000 {
        let mut random = Random(seed);
        let text: String = (0..random.below(16))
            .map(|_| match random.below(8) {
                0 => random.base62(24),
                _ => fragments[random.below(fragments.len())].to_owned(),
            })
            .collect();
        let once = screen(&text);
        assert_eq!(screen(&once), once, "seed {seed}: {text:?}");
        assert!(matches!(printable(&printable(&text)), Cow::Borrowed(_)), "seed {seed}: {text:?}");
    }
}

#[test]
fn printable_text_cannot_drive_a_terminal() {
    for (text, expected) in [
        ("plain\ttext\n日本語 👩‍💻", "plain\ttext\n日本語 👩‍💻"),
        ("\u{1b}[1;31merror\u{1b}[0m\u{1b}(B: x", "error: x"),
        ("\u{1b}]0;title\u{7}a\u{1b}]8;;url\u{1b}\\b", "ab"),
        ("\u{1b}]never closed\nnext", "\nnext"),
        ("a\r\nb\rc\u{2028}d", "a\nb\nc\nd"),
        ("a\u{0}\u{8}\u{7f}\u{9b}2Jb\u{1b}", "ab"),
        ("a\u{202e}b\u{2066}c\u{e0041}\u{200b}", "abc"),
    ] {
        assert_eq!(printable(text), expected);
    }
}

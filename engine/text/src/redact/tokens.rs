//! Finds secrets that announce themselves: provider tokens, JWTs and private keys.
//!
//! Invariant: a candidate is judged on a bounded prefix, so a long run of near misses stays linear.

use std::ops::Range;

use memchr::memmem;

use super::{head, run_len, shape};

/// A family of tokens: one of `prefixes`, then at least `min_body` letters, digits or `symbols`.
pub(super) struct Provider {
    pub(super) prefixes: &'static [&'static str],
    pub(super) min_body: usize,
    pub(super) symbols: &'static str,
}

const fn provider(prefixes: &'static [&'static str], min_body: usize, symbols: &'static str) -> Provider {
    Provider { prefixes, min_body, symbols }
}

pub(super) const PROVIDERS: &[Provider] = &[
    provider(&["sk-"], 20, "-_"), // OpenAI, Anthropic, OpenRouter, DeepSeek
    provider(&["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], 20, ""), // GitHub
    provider(&["github_pat_"], 22, "_"),
    provider(&["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-"], 20, "-_."), // GitLab
    provider(&["AKIA", "ASIA", "ABIA", "ACCA"], 16, ""),                    // AWS
    provider(&["AIza", "GOCSPX-"], 24, "-_"),                               // Google
    provider(&["ya29.", "1//0"], 24, "-_."),                                // Google OAuth
    provider(&["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xoxc-", "xapp-"], 16, "-"), // Slack
    provider(&["hooks.slack.com/services/", "discord.com/api/webhooks/"], 24, "/-_"),
    provider(&["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"], 16, ""), // Stripe
    provider(&["npm_"], 30, ""),
    provider(&["pypi-"], 40, "-_"),
    provider(&["rubygems_"], 40, ""),
    provider(&["hf_", "gsk_", "xai-", "pplx-", "r8_"], 28, ""), // Hugging Face, Groq, xAI, Perplexity, Replicate
    provider(&["nvapi-", "pcsk_", "lsv2_", "tvly-"], 28, "-_"), // NVIDIA, Pinecone, LangSmith, Tavily
    provider(&["SG."], 40, "-_."),                              // SendGrid
    provider(&["dop_v1_", "doo_v1_", "dor_v1_"], 32, ""),       // DigitalOcean
    provider(&["shpat_", "shpss_", "shpca_", "shppa_"], 30, ""), // Shopify
    provider(&["sq0atp-", "sq0csp-"], 22, "-_"),                // Square
    provider(&["dckr_pat_", "dckr_oat_"], 20, "-_"),            // Docker
    provider(&["hvs.", "hvb.", "dp.pt.", "dp.st."], 24, "-_."), // Vault, Doppler
    provider(&["lin_api_", "ntn_", "nfp_", "sbp_", "pul-"], 30, ""), // Linear, Notion, Netlify, Supabase, Pulumi
    provider(&["sb_secret_", "figd_", "PMAK-", "tskey-"], 24, "-_"), // Supabase, Figma, Postman, Tailscale
    provider(&["glsa_", "glc_", "sntrys_", "sntryu_"], 30, "_+/="), // Grafana, Sentry
    provider(&["ATATT3"], 40, "-_="),                           // Atlassian
    provider(&["dapi"], 32, ""),                                // Databricks
    provider(&["AGE-SECRET-KEY-1"], 40, ""),
];

/// Whether some prefix starts with a pair of bytes, by their low seven bits: most words stop at this test.
const OPENINGS: [u128; 128] = {
    let mut openings = [0; 128];
    let mut row = 0;
    while row < PROVIDERS.len() {
        let mut column = 0;
        while column < PROVIDERS[row].prefixes.len() {
            let prefix = PROVIDERS[row].prefixes[column].as_bytes();
            openings[prefix[0] as usize] |= 1 << prefix[1];
            column += 1;
        }
        row += 1;
    }
    openings
};

const JUDGED_BYTES: usize = 96;

pub(super) fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        if bytes[at].is_ascii_alphanumeric() && starts_word(&bytes[..at]) {
            let rest = &text[at..];
            if let Some(len) =
                provider_token_len(rest).or_else(|| jwt_len(rest, bytes[..at].last())).or_else(|| bot_token_len(rest))
            {
                secrets.push(at..at + len);
                at += len;
                continue;
            }
        }
        at += 1;
    }
    find_private_keys(text, secrets);
}

/// An escape such as `\n` or `%3D` ends a word too, though it ends in a letter.
fn starts_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'2' | b'3', _] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

fn provider_token_len(text: &str) -> Option<usize> {
    let [first, second, ..] = *text.as_bytes() else { return None };
    if OPENINGS[usize::from(first & 127)] >> (second & 127) & 1 == 0 {
        return None;
    }
    PROVIDERS.iter().find_map(|provider| {
        let body = provider.prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))?;
        let belongs = |c: char| c.is_ascii_alphanumeric() || provider.symbols.contains(c);
        let judged = &body[..run_len(head(body, JUDGED_BYTES), belongs)];
        (judged.len() >= provider.min_body && is_token_body(judged))
            .then(|| text.len() - body.len() + body[..run_len(body, belongs)].trim_end_matches('.').len())
    })
}

/// Tells a token from a name that shares its prefix, such as the CSS class `sk-folding-cube-container`.
fn is_token_body(body: &str) -> bool {
    let longest = body.split(['-', '_', '.', '/']).max_by_key(|piece| piece.len()).unwrap_or(body);
    let is_masked = longest.bytes().all(|b| b.eq_ignore_ascii_case(&b'x'));
    let is_unbroken = longest.len() >= 16 || (longest.len() >= 10 && shape::mixes_letters_and_digits(body));
    let is_of_every_class =
        shape::mixes_letters_and_digits(body) && body.bytes().filter(u8::is_ascii_uppercase).count() >= 3;
    !is_masked && (is_unbroken || is_of_every_class || shape::looks_random(body))
}

/// Telegram: the bot's number, `:AA`, and the secret.
fn bot_token_len(text: &str) -> Option<usize> {
    let digits = text.bytes().take(12).take_while(u8::is_ascii_digit).count();
    if digits < 8 {
        return None;
    }
    let body = text[digits..].strip_prefix(":AA")?;
    let len = run_len(head(body, JUDGED_BYTES), |c| c.is_ascii_alphanumeric() || "-_".contains(c));
    (len >= 30).then_some(text.len() - body.len() + len)
}

/// A JWT is dotted base64url whose first part encodes `{"`.
fn jwt_len(text: &str, previous: Option<&u8>) -> Option<usize> {
    // Starting only where a run starts scans each run once.
    if !text.starts_with("eyJ") || matches!(previous, Some(b'-' | b'_')) {
        return None;
    }
    let part_len = |part: &str| run_len(part, |c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let mut len = part_len(text);
    let mut parts = 1;
    while let Some(next) = text[len..].strip_prefix('.').map(part_len).filter(|&next| next > 0 && parts < 5) {
        len += 1 + next;
        parts += 1;
    }
    (parts >= 2 && len >= 30).then_some(len)
}

/// A PEM or PGP block, to its `END` line or, when that was cut off, as far as the key material goes.
fn find_private_keys(text: &str, secrets: &mut Vec<Range<usize>>) {
    const BEGIN: &str = "-----BEGIN ";
    const DASHES: &str = "-----";
    for start in memmem::find_iter(text.as_bytes(), BEGIN) {
        let Some((title, _)) = head(&text[start + BEGIN.len()..], 64).split_once(DASHES) else { continue };
        if !title.contains("PRIVATE KEY") {
            continue;
        }
        let body_start = start + BEGIN.len() + title.len() + DASHES.len();
        let rest = &text[body_start..];
        let body = &rest[..memmem::find(rest.as_bytes(), DASHES.as_bytes()).unwrap_or(rest.len())];
        let footer = format!("-----END {title}-----");
        let material = key_material_len(body);
        if rest[body.len()..].starts_with(&footer) && (material > 0 || body.contains('\n')) {
            secrets.push(start..body_start + body.len() + footer.len());
        } else if material > 0 {
            secrets.push(start..body_start + material);
        }
    }
}

/// The end of the first stretch of base64 lines in `body`, or 0. A few header words may come before it.
fn key_material_len(body: &str) -> usize {
    const MIN_LINE: usize = 16;
    const MAX_HEADER_BYTES: usize = 160;
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let mut at = 0;
    let mut end = 0;
    for piece in body.split_inclusive(|c| !is_base64(c)) {
        let len = run_len(piece, is_base64);
        if len >= MIN_LINE || piece[..len].ends_with('=') {
            end = at + len;
        } else if (end > 0 && len > 1) || at > end + MAX_HEADER_BYTES {
            break;
        }
        at += piece.len();
    }
    end
}

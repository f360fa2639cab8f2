//! Finds the names of functions and types in a memory and in source code, without parsing any one language.
//!
//! Invariant: a symbol is a bare identifier, so that `Cache::get()` in a memory meets `fn get` in a file.

use std::collections::BTreeSet;

/// Names that are written like types and are products.
const PRODUCTS: &str = "JavaScript TypeScript CoffeeScript GitHub GitLab PostgreSQL MySQL MongoDB DynamoDB MariaDB \
    GraphQL OpenAPI OpenAI OpenSSL OpenTelemetry WebSocket WebSockets WebAssembly PowerShell FastAPI NumPy PyTorch \
    PyPI TensorFlow RabbitMQ NodeJS NextJS YouTube LinkedIn PayPal CloudFront CloudWatch BigQuery ClickHouse DevOps \
    IntelliJ macOS iOS iPhone iPad gRPC camelCase PascalCase snake_case";

/// Keywords that are followed by the name they define.
const DEFINERS: &str = "fn def defp defmodule function func fun class struct enum trait interface type union record \
    object protocol module macro_rules typealias";

/// Words that may stand before a definition.
const MODIFIERS: &str = "pub crate super export default declare async unsafe extern const static public private \
    protected internal abstract final sealed open override virtual inline suspend data partial local typedef readonly";

/// Words that are followed by a bracket without defining anything.
const STATEMENTS: &str = "if else elif for foreach while switch match catch return throw new await yield with using \
    lock do try case when assert not in and or go defer function func super this self import from let var";

/// The identifiers that `memory_text` names as code: calls, backticked names, and names with inner capitals or
/// underscores. Each comes once, in order.
pub fn named_symbols(memory_text: &str) -> Vec<String> {
    let mut symbols = Vec::new();
    for (index, span) in memory_text.split('`').enumerate() {
        let is_backticked = index % 2 == 1;
        // A backticked command or phrase names nothing by being backticked.
        let is_name = is_backticked && !span.contains(' ');
        for chunk in span.split_inclusive(|c: char| !is_identifier_char(c) && !"./\\:-".contains(c)) {
            let path = chunk.trim_end_matches(|c| !is_identifier_char(c));
            let name = path.rsplit(['.', ':']).next().unwrap_or(path);
            let after = &span[chunk.as_ptr().addr() - span.as_ptr().addr() + path.len()..];
            let is_call = after.starts_with("()") || (is_backticked && after.starts_with('('));
            // `config.toml` is a file, and only a call or an unmistakable name shows that `a.b` is not.
            let is_plain_name = is_name && path == span && !path.contains('.');
            if is_identifier(name)
                && !path.contains(['/', '\\', '-'])
                && (is_call || is_plain_name || (is_compound(name) && !listed(PRODUCTS, name)))
            {
                symbols.push(name);
            }
        }
    }
    distinct(symbols)
}

/// Whether `symbol` occurs in `content` as a whole identifier.
pub fn has_symbol(content: &str, symbol: &str) -> bool {
    let symbol = symbol.trim_end_matches("()");
    !symbol.is_empty()
        && content.match_indices(symbol).any(|(at, _)| {
            !content[..at].ends_with(is_identifier_char)
                && !content[at + symbol.len()..].starts_with(is_identifier_char)
        })
}

/// The functions, classes and types that `code` defines, each once, in order.
pub fn defined_symbols(code: &str) -> Vec<String> {
    distinct(code.lines().filter_map(|line| defined_on(line.trim())).filter(|name| is_identifier(name)).collect())
}

fn defined_on(line: &str) -> Option<&str> {
    let mut rest = line;
    let mut is_constant = false;
    loop {
        let (word, after) = split_word(rest);
        if listed(DEFINERS, word) && after.starts_with([' ', '*', '!']) {
            return name_after_keyword(after.trim_start_matches([' ', '*', '!']));
        }
        if !listed(MODIFIERS, word) && word != "let" && word != "var" {
            if is_constant && let Some(name) = bound_function(word, after) {
                return Some(name);
            }
            return declared_function(rest);
        }
        is_constant = matches!(word, "const" | "let" | "var");
        rest = after.trim_start_matches([' ', '(', ')']).trim_start_matches("\"C\" ");
    }
}

fn name_after_keyword(text: &str) -> Option<&str> {
    // Go puts a method's receiver before its name, and Ruby `self.`.
    let text = if text.starts_with('(') { text.split_once(") ")?.1 } else { text };
    let (name, after) = split_word(text.trim_start_matches("self.").trim_start_matches("class "));
    // Prose such as "type the name here" goes on with a plain word.
    let (next, _) = split_word(after.trim_start());
    let is_code = next.is_empty() || listed("extends implements struct interface where do", next);
    (is_code || name.starts_with(char::is_uppercase)).then_some(name)
}

/// `const name = (a) => ...` or `const name = function ...`.
fn bound_function<'a>(name: &'a str, after: &str) -> Option<&'a str> {
    let value = after.split_once("= ")?.1.trim_start_matches("async ");
    let is_arrow = split_word(value).1.starts_with(" =>")
        || (value.starts_with(['(', '<']) && (value.contains("=>") || value.ends_with(['(', '{'])));
    (is_arrow || value.starts_with("function")).then_some(name)
}

/// `int name(int a) {`, `name(a) {` or `name() {`: the C family, methods and shell functions.
fn declared_function(line: &str) -> Option<&str> {
    let (head, parameters) = line.split_once('(')?;
    let is_head = head.chars().all(|c| is_identifier_char(c) || " *&<>[]:,".contains(c)) && !head.contains(": ");
    let name = head.rsplit(|c| !is_identifier_char(c)).next()?;
    let has_type = head.contains(' ') && !head.starts_with('*');
    let is_callback = parameters.contains("=>") || parameters.contains("function") || parameters.contains(['"', '\'']);
    let opens_body = line.ends_with('{') && parameters.contains(')') && !is_callback;
    let is_statement = listed(STATEMENTS, split_word(head).0) || listed(STATEMENTS, name);
    let is_signature = has_type && line.ends_with(')') && head.split(' ').count() == 2 && parameters.contains(' ');
    (is_head && !is_statement && (opens_body || is_signature)).then_some(name)
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_identifier_char(c)).unwrap_or(text.len()))
}

fn is_identifier_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(is_identifier_char) && name.contains(char::is_alphabetic) && !name.starts_with(char::is_numeric)
}

/// `parse_rate`, `parseRate` or `LoadGuard`.
fn is_compound(name: &str) -> bool {
    name.trim_matches('_').contains('_')
        || name.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
}

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

fn distinct(names: Vec<&str>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    names.into_iter().filter(|name| seen.insert(*name)).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memory_names_code_and_not_prose() {
        for (text, symbols) in [
            ("parse_rate() rounds down; LoadGuard calls parse_rate.", "parse_rate LoadGuard"),
            ("`Cache::get(key)` and `flush` need the lock that io.open() takes", "get flush open"),
            ("调用parseRate之前先校验", "parseRate"),
            ("Run `cargo test --no-fail-fast` on GitHub for the file(s) in src/load_guard.rs and `rate_card.toml`", ""),
        ] {
            assert_eq!(named_symbols(text).join(" "), symbols);
        }
    }

    #[test]
    fn a_symbol_is_a_whole_identifier() {
        assert!(has_symbol("x = self.parse_rate(y)", "parse_rate"));
        assert!(!has_symbol("parse_rates(); try_parse_rate()", "parse_rate"));
        assert!(!has_symbol("anything", ""));
    }

    #[test]
    fn definitions_are_found_and_uses_are_not() {
        for (code, symbols) in [
            ("pub(crate) const fn rate() {}\nstruct Guard<T>(T);\nimpl Guard {\nmatch f(x) {", "rate Guard"),
            ("class Shop(Base):\n    async def load(self):\n        return read(a, b)", "Shop load"),
            ("export const toJson = async (rows) => {\nconst n = (a + b);\nfunction* walk() {", "toJson walk"),
            ("interface Row {\ntype Id = string\n  async save(row: Row): Promise<void> {\nif (a) {", "Row Id save"),
            ("func (s *Server) Start() error {\ntype config struct {\ngo func() {", "Start config"),
            ("public static List<Row> readAll(Path path) {\nstatic int add(int a, int b)\n{", "readAll add"),
            ("describe('x', () => {\n// function old() {\ntype the name here\nprint(a, b)", ""),
        ] {
            assert_eq!(defined_symbols(code).join(" "), symbols);
        }
    }
}

//! Setup on a pretend machine, for what the scenarios cannot reach: other platforms, and writes that fail.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::*;
use crate::system::fake_host::FakeHost;
use crate::system::host::{Platform, Runtime, Storage};

impl FakeHost {
    fn on(platform: Platform, user_folder: &'static str, executable: &str) -> Self {
        let runtime = Runtime::Native { executable: executable.into() };
        Self { platform, runtime, variables: vec![("HOME", user_folder)], ..Self::default() }
    }

    fn linux() -> Self {
        Self::on(Platform::Linux, "/h", "/bin/sayonce")
    }

    fn with(mut self, variable: &'static str, value: &'static str) -> Self {
        self.variables.push((variable, value));
        self
    }

    fn npx() -> Self {
        let runtime = Runtime::Node { node: "/bin/node".into(), script: "/npx/dist/main.js".into() };
        let machine = Self { runtime, ..Self::linux() }.with("PATH", "/npx/.bin:/bin");
        machine.put("/npx/dist/main.js", "main");
        machine.put("/npx/dist/parts/engine.wasm", "engine");
        machine.put("/npx/.bin/sayonce", &format!("#!/usr/bin/env node\nsayonce {VERSION}"));
        machine
    }

    fn put(&self, path: &str, text: &str) {
        self.write_file(path, text.as_bytes()).unwrap();
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.read(path).unwrap()).unwrap()
    }

    fn setup(&self, line: &str) -> Result<Outcome> {
        self.setup_asking(line, &|_| None)
    }

    fn setup_asking(&self, line: &str, confirm: &dyn Fn(&str) -> Option<bool>) -> Result<Outcome> {
        let user_folder = &self.variable("HOME").unwrap();
        let project_root = self.working_folder;
        run(
            &Site {
                host: self,
                user_folder,
                store_home: "/store",
                custom_home: false,
                project_root,
                key_variable: None,
                confirm,
            },
            &request(line),
        )
    }

    fn user_files(&self) -> BTreeMap<String, Vec<u8>> {
        let paths = self.files.paths().into_iter().filter(|path| !path.starts_with("/store/"));
        paths.map(|path| (path.clone(), self.read(&path).unwrap())).collect()
    }
}

fn request(line: &str) -> Request {
    let mut request = Request::default();
    for word in line.split_whitespace() {
        match word {
            "--uninstall" => request.uninstall = true,
            "--yes" => request.yes = true,
            "--scope=project" => request.scope = Some(Scope::Project),
            "--allow-tools" => request.allow_tools = Some(true),
            "--no-allow-tools" => request.allow_tools = Some(false),
            client => request.clients.push(client.into()),
        }
    }
    request
}

#[test]
fn editors_are_found_where_each_platform_keeps_them() {
    #[track_caller]
    fn check(machine: FakeHost, files: [&str; 3]) {
        machine.setup("vscode zed").unwrap();
        assert_eq!(Vec::from_iter(machine.user_files().into_keys()), files);
    }
    check(
        FakeHost::linux(),
        ["/h/.config/Code/User/mcp.json", "/h/.config/zed/settings.json", "/h/.copilot/hooks/sayonce-vscode.json"],
    );
    check(
        FakeHost::on(Platform::MacOs, "/h", "/bin/sayonce"),
        [
            "/h/.config/zed/settings.json",
            "/h/.copilot/hooks/sayonce-vscode.json",
            "/h/Library/Application Support/Code/User/mcp.json",
        ],
    );
    check(
        FakeHost::on(Platform::Windows, r"C:\h", r"C:\s.exe").with("APPDATA", r"D:\Roam"),
        ["C:/h/.copilot/hooks/sayonce-vscode.json", "D:/Roam/Code/User/mcp.json", "D:/Roam/Zed/settings.json"],
    );
}

#[test]
fn a_windows_command_has_forward_slashes_and_no_leading_quote() {
    let machine = FakeHost::on(Platform::Windows, r"C:\Users\O'Neil", r"\\?\C:\Program Files\$x\sayonce.exe");
    machine.setup("codex").unwrap();
    assert_eq!(
        machine.json("C:/Users/O'Neil/.codex/hooks.json")["hooks"]["Stop"][0]["hooks"][0]["command"],
        r#"C:/"Program Files"/'$'"x"/sayonce.exe hook --client codex"#
    );
}

#[test]
fn a_homebrew_install_is_registered_by_its_lasting_link() {
    let cellar = "/brew/Cellar/sayonce/0.1.0/bin/sayonce";
    let links = vec![("/brew/bin/sayonce", cellar)];
    let machine = FakeHost { links, ..FakeHost::on(Platform::MacOs, "/h", cellar) }.with("PATH", "/brew/bin");
    machine.put("/brew/bin/sayonce", "link");
    assert_eq!(server_of(&machine), json!(["/brew/bin/sayonce", "mcp"]));
}

fn server_of(machine: &FakeHost) -> Value {
    machine.setup("opencode").unwrap();
    machine.json("/h/.config/opencode/opencode.json")["mcp"]["sayonce"]["command"].clone()
}

#[test]
fn npx_registers_a_copy_unless_a_native_twin_is_installed() {
    let machine = FakeHost::npx();
    let copy = json!(["/bin/node", format!("/store/runtime/{VERSION}/main.js"), "mcp"]);
    assert_eq!(server_of(&machine), copy);
    assert_eq!(machine.read(&format!("/store/runtime/{VERSION}/parts/engine.wasm")).unwrap(), b"engine");

    machine.put("/bin/sayonce", "\x7fELF\nsayonce 0.0.1");
    assert_eq!(server_of(&machine), copy);
    machine.put("/bin/sayonce", &format!("\x7fELF\nsayonce {VERSION}"));
    assert_eq!(server_of(&machine), json!(["/bin/sayonce", "mcp"]));
}

#[test]
fn an_older_copy_goes_when_its_last_client_is_upgraded() {
    let machine = FakeHost::npx();
    machine.setup("codex gemini").unwrap();
    let current = machine.user_files();
    let new = format!("runtime/{VERSION}/");
    let old = "runtime/0.0.1/";
    for path in machine.files.paths() {
        let text = String::from_utf8(machine.read(&path).unwrap()).unwrap();
        machine.remove(&path).unwrap();
        machine.put(&path.replace(&new, old), &text.replace(&new, old));
    }

    machine.setup("codex").unwrap();
    assert!(machine.metadata("/store/runtime/0.0.1").is_some());
    machine.setup("gemini").unwrap();
    assert!(machine.metadata("/store/runtime/0.0.1").is_none());
    assert_eq!(machine.user_files(), current);
}

#[test]
fn a_failed_write_puts_the_other_files_back() {
    let machine = FakeHost { locked: Some("/locked"), ..FakeHost::linux() }.with("CODEX_HOME", "/locked");
    machine.put("/h/.claude/settings.json", "{ }");
    let before = machine.user_files();
    let error = machine.setup("claude-code codex").unwrap_err().to_string();
    assert!(error.starts_with("cannot use /locked/hooks.json: permission denied; nothing was changed"), "{error}");
    assert_eq!(machine.user_files(), before);
}

#[test]
fn a_bare_setup_shows_its_plan_and_heeds_the_answers() {
    let machine = FakeHost::linux();
    machine.put("/h/.claude/settings.json", "{}");
    let before = machine.user_files();
    let refuse = |question: &str| {
        assert!(question.starts_with("Claude Code: to connect\n  edit    /h/.claude/settings.json"), "{question}");
        Some(false)
    };
    assert!(machine.setup_asking("", &refuse).unwrap().connected().is_empty());
    assert_eq!(machine.user_files(), before);

    let accept_while_the_client_writes = |_: &str| {
        machine.put("/h/.claude.json", r#"{"numStartups": 2}"#);
        Some(true)
    };
    assert_eq!(machine.setup_asking("", &accept_while_the_client_writes).unwrap().connected(), ["claude-code"]);
    assert_eq!(machine.json("/h/.claude/settings.json")["permissions"], json!({ "allow": ["mcp__sayonce"] }));
    assert_eq!(machine.json("/h/.claude.json")["numStartups"], 2);
    machine.setup_asking("", &|question| panic!("asked with nothing to do: {question}")).unwrap();
}

#[test]
fn an_allow_rule_that_the_user_wrote_outlasts_every_uninstall() {
    let machine = FakeHost::linux();
    let path = "/h/.claude/settings.json";
    machine.put(path, r#"{"permissions":{"allow":["mcp__sayonce"]}}"#);
    machine.setup("claude-code").unwrap();
    let mut edited = machine.json(path);
    edited["model"] = "opus".into();
    machine.put(path, &edited.to_string());
    for _ in 0..2 {
        machine.setup("--uninstall").unwrap();
        assert_eq!(machine.json(path), json!({ "permissions": { "allow": ["mcp__sayonce"] }, "model": "opus" }));
    }
}

#[test]
fn backups_are_bounded_and_the_first_is_kept_for_uninstall() {
    let machine = FakeHost::linux();
    machine.put("/h/.gemini/settings.json", r#"{"hooks": { }}"#);
    let before = machine.user_files();
    for line in ["gemini --allow-tools", "gemini --no-allow-tools"].repeat(10) {
        machine.setup(line).unwrap();
    }
    assert_eq!(machine.files.paths().iter().filter(|path| path.contains("/backups/")).count(), 6);
    machine.setup("--uninstall").unwrap();
    assert_eq!(machine.user_files(), before);
}

#[test]
fn a_string_cut_inside_an_emoji_is_no_reason_to_refuse() {
    let machine = FakeHost::linux();
    machine.put("/h/.claude.json", r#"{"history": ["cut \ud83d", "whole \ud83d\ude42", "\\ud83d"]}"#);
    let before = machine.user_files();
    assert_eq!(machine.setup("claude-code").unwrap().connected(), ["claude-code"]);
    machine.setup("--uninstall").unwrap();
    assert_eq!(machine.user_files(), before);
}

#[test]
fn the_plugin_stands_back_only_for_a_registration_that_runs() {
    let machine = FakeHost::linux();
    let own = |root| {
        [
            plugin::has_own_hooks(Machine { host: &machine, user_folder: "/h", project_root: root }),
            has_own_server(&machine, "/h", root),
        ]
    };
    machine.setup("claude-code --scope=project").unwrap();
    assert_eq!(own("/project"), [false; 2], "the executable is missing");
    machine.put("/bin/sayonce", "");
    assert_eq!(own("/project"), [true; 2]);
    assert_eq!(own("/other"), [false; 2]);
    machine.put("/linked/.git", "gitdir: /project/.git/worktrees/linked\n");
    assert_eq!(own("/linked"), [false, true]);
}

#[test]
fn what_another_program_writes_meanwhile_is_kept() {
    for file in ["/h/.claude/settings.json", "/h/.claude.json"] {
        for writes in 1..=3 {
            let machine = FakeHost::linux();
            machine.put(file, "{}");
            machine.rival_writes.replace((0..writes).map(|left| (file, json!({ "left": left }).to_string())).collect());
            let outcome = machine.setup("claude-code --yes");
            assert_eq!(machine.json(file)["left"], 0);
            if writes < 3 {
                outcome.unwrap();
                assert_eq!(machine.user_files().len(), 2);
                machine.setup("--uninstall --yes").unwrap();
            } else {
                assert!(outcome.unwrap_err().to_string().contains(&format!("another program changed {file}")));
            }
            assert_eq!(machine.user_files(), BTreeMap::from([(file.into(), br#"{"left":0}"#.to_vec())]));
        }
    }
}

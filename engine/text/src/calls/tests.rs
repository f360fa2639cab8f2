use super::*;

fn shell(command: &str) -> Effects {
    Effects::of(&Action::Shell { command: command.to_owned() }, &Place { root: "/p", cwd: "/p/api" })
}

#[test]
fn an_exit_code_may_be_another_programs() {
    let hides = |command: &str| shell(command).hides_exit_code();
    for command in ["pytest | tail", "pytest || true", "pytest; echo", "pytest\necho", "pytest &", "pytest && ls || ls"]
    {
        assert!(hides(command) && hides(&format!("cd a && bash -c '{command}'")), "{command}");
    }
    for command in ["ls; pytest;", "pytest && ls", "yes | pytest", "set -euo pipefail; pytest | tail; ls", "ls | wc"] {
        assert!(!hides(command), "{command}");
    }
}

#[test]
fn a_file_has_one_name() {
    for (root, cwd, path, expected) in [
        ("/p", "/p/api", "../web/./a.ts", "web/a.ts"),
        ("/p/", "/p", "/p", "."),
        ("/p", "/p", "/p2/a", "/p2/a"),
        ("/p", "/p", "../../../a", "/a"),
        ("/", "/", "a", "a"),
        (r"C:\a b", r"C:\a b", r"C:\a b\x.rs", "x.rs"),
        (r"C:\a b", r"C:\a b", "c:/A B/x.rs", "x.rs"),
        (r"C:\a b", r"C:\a b", "/c/a b/x.rs", "x.rs"),
        (r"C:\a", r"C:\a", r"\\?\D:\x.rs", "d:/x.rs"),
    ] {
        assert_eq!(Place { root, cwd }.relative(path), expected, "{path}");
    }
}

#[test]
fn a_moved_file_is_deleted_and_edited() {
    let patch = "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n x\n-y\n+*** Delete File: c\n*** End Patch";
    let edit = Action::Edit { path: "b".into(), added: "*** Delete File: c\n".into(), removed: "y\n".into() };
    assert_eq!(from_patch(patch), [Action::Delete { path: "a".into() }, edit]);
}

#[test]
fn commands_have_an_activity_and_a_goal() {
    for (command, activity, goal) in [
        ("cd api && pytest -x 2>&1 | tail", Activity::Test, Some("pytest")),
        ("uv run python -m pytest > log", Activity::Test, Some("pytest")),
        ("cargo build && cargo +nightly t -p x", Activity::Test, Some("cargo test")),
        ("npm run test:unit", Activity::Test, Some("npm test:unit")),
        ("npm run build", Activity::Build, Some("npm build")),
        ("uv pip install x", Activity::Install, Some("uv install")),
        ("git add . && git commit -m x", Activity::Commit, Some("git commit")),
        ("git status; ls 2>/dev/null", Activity::Looking, Some("git status")),
        ("sed -n 1,5p a | head", Activity::Looking, None),
        ("sed -i s/a/b/ a", Activity::Change, None),
        ("python3 tools/seed.py", Activity::Other, Some("seed.py")),
        ("if", Activity::Other, None),
    ] {
        let effects = shell(command);
        assert_eq!((effects.activity(), effects.goal().as_deref()), (activity, goal), "{command}");
    }
}

#[test]
fn files_follow_the_working_folder() {
    let effects =
        shell("head -n 3 a a; cd ../web && sed -n 1p b > c; cd \"$(git rev-parse --show-toplevel)\"; mv d e/");
    assert_eq!(effects.read(), ["api/a", "web/b"]);
    assert_eq!(effects.written(), ["web/c", "d", "e/d"]);
}

#[test]
fn literals_of_any_size_are_read_whole() {
    for lines in [1, 50, 5000] {
        let body = "if (it's) { \"x\" } `y`\n".repeat(lines) + "end";
        let effects = shell(&format!("git commit -m \"$(cat <<'EOF'\n{body}\nEOF\n)\" && rm a"));
        assert_eq!(effects.commit_message(), Some(body.as_str()));
        assert_eq!(effects.written(), ["api/a"]);
        let code = "f(g[1]); ".repeat(lines);
        assert_eq!(
            shell(&format!("node -e '{code}' \"{code}\" # it's\ncat <<E >a\n{body}\nE\nrm b")).written(),
            ["api/a", "api/b"]
        );
    }
}

#[test]
fn no_nesting_overflows_the_stack() {
    const SHAPES: [(&str, &str, &str); 20] = [
        ("", "( ", " )"),
        ("", "{ ", "; }"),
        ("", "a $(", ")"),
        ("", "a \"$(", ")\""),
        ("", "( a ')'; ", " )"),
        ("", "if ", "; then a; fi"),
        ("", "i\\\nf ", "; then a; fi"),
        ("", "! ", ""),
        ("", "time ", ""),
        ("", "a && ", ""),
        ("", "a; ", ""),
        ("", "a ${a:-", "}"),
        ("", "eval ", ""),
        ("", "sudo ", ""),
        ("a=a; ", "a=$a$a; ", ""),
        ("(( ", "1+", ""),
        ("(( ", "- ", ""),
        ("(( ", "a=", ""),
        ("[[ ", "a && ", ""),
        ("a ", "{a,", ""),
    ];
    let walk = || {
        for (start, open, close) in SHAPES {
            let end = [("(( ", " ))"), ("[[ ", " ]]")].iter().find(|pair| pair.0 == start).map_or("", |pair| pair.1);
            for depth in [10, 35, 70, 300, 600, 800, 1200, 100_000] {
                shell(&format!("{start}{}a{}{end}", open.repeat(depth), close.repeat(depth)));
            }
        }
    };
    // Half the stack that a wasm module gets. Unoptimised frames are many times larger.
    let stack = if cfg!(debug_assertions) { 8 << 20 } else { 1 << 19 };
    std::thread::Builder::new().stack_size(stack).spawn(walk).unwrap().join().unwrap();
}

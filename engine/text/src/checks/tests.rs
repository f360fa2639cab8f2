use super::*;
use crate::calls::{Action, Place};

const PLACE: Place = Place { root: "/p", cwd: "/p" };

fn wordings() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("wordings.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(" => "))
}

#[test]
fn rules_yield_the_checks_that_they_state() {
    let wrong: Vec<_> = wordings()
        .filter_map(|(rule, expected)| {
            let check = derive(rule).map_or("-".to_owned(), |check| check.to_string());
            let clauses: Vec<_> = check.split("; ").filter_map(|clause| clause.split(", use ").next()).collect();
            (clauses.join("; ") != expected).then(|| format!("{rule}\n    wanted {expected}\n    got    {check}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn rules_stop_their_violations_and_nothing_else() {
    let mut wrong = Vec::new();
    for line in include_str!("batches.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("# ")) {
        let mut parts = line.split(" ++ ");
        let mut violating = parts.next().unwrap().split(" !! ");
        let rule = violating.next().unwrap().split(" ?? ").next().unwrap();
        let check = derive(&rule.replace('⏎', "\n"));
        let stops = |call: &str| {
            let judgement = check.as_ref().map(|check| check.judge(&effects(&call.replace('⏎', "\n"))));
            matches!(judgement, Some(Judgement::Violated(_)))
        };
        wrong.extend(violating.filter(|call| !stops(call)).map(|call| format!("{rule}: missed {call}")));
        wrong.extend(parts.filter(|call| stops(call)).map(|call| format!("{rule}: stopped {call}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// A check, calls that violate it, calls that follow it, and calls that it does not concern.
type Case = (&'static str, &'static [&'static str], &'static [&'static str], &'static [&'static str]);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("ban npm, use pnpm",
        &["npm i", "(cd a; FOO=1 npm.cmd ci)", "x=$(npm bin)", "ls | xargs -n 1 npm view", "sudo -u me env A=b npm t",
          "for d in a b; do npm ci; done", "eval 'npm i'", "bash <<E\nnpm i\nE", "f() { npm i; }; f", "pnpm i && npm i",
          "timeout -k 1 60 \"npm\" test", "echo `npm root`", "find . -exec npm i \\;", "bash -lc 'npm i'"],
        &["pnpm add x"],
        &["which npm", "command -v npm", "npm --version", "# npm i", "cat <<E\nnpm i\nE", "f() { npm i; }", "ssh h npm i"]),
    ("ban git push --force",
        &["git push -uf origin x", "git push origin +main", "git -c a=b -C x push --force"],
        &["git push", "git push --force-with-lease", "git push -o -f"],
        &["git push -f --dry-run", "git commit -m 'push --force'", "git stash push -f"]),
    ("ban git push main",
        &["git push origin main", "git push origin HEAD:main", "git push origin x:refs/heads/main"],
        &["git push origin main:x", "git push origin main-fix"],
        &["git pull origin main"]),
    ("ban rm -rf", &["rm -fr a", "rm -R -f a", "rm --recursive --force a"], &["rm -f a", "rm -- -rf"], &["git rm -rf a"]),
    ("ban npm install -g", &["npm i --global x"], &["npm add x"], &["npm ls -g"]),
    ("ban * --no-verify", &["git commit -nm x", "git push --no-verify"], &[], &["git commit -m -n", "echo --no-verify"]),
    ("ban python, use python3", &["python a.py"], &["python3 a.py", "python3.12 a.py"], &[]),
    ("ban pytest, use uv run", &["pytest", "python -m pytest"], &["uv run --with x pytest"], &[]),
    ("ban git add -A, use git add", &["git add --all"], &["git add a"], &[]),
    ("ban git add **/.env", &["git add .env", "git add a ./api/.env"], &["git add .env.example"], &[]),
    ("ban git stash", &["git stash", "git stash pop"], &[], &["git stash list"]),
    ("ban docker compose down -v", &["docker-compose -f a.yml down --volumes"], &["docker compose down"], &[]),
    ("ban deploy.sh", &["./deploy.sh", "bash scripts/deploy.sh"], &[], &["cat deploy.sh", "bash -n deploy.sh"]),
    ("require tsc --noEmit", &["pnpm exec tsc", "yarn tsc -b"], &["npx -y tsc -p . --noEmit"], &["tsc -v"]),
    ("protect prod/**",
        &["edit prod/a x", "cd prod && touch a", "cp a prod/", "mv prod/a b", "rm -r prod", "ls 2>>/p/prod/log",
          "perl -pi -e s/a/b/ prod/a", "for f in prod/*; do sed -i.bak s/a/b/ $f; done", "git -C prod rm a",
          "apply_patch <<'E'\n*** Begin Patch\n*** Delete File: prod/a\n*** End Patch\nE"],
        &[],
        &["edit docs/prod/a x", "edit /tmp/prod/a x", "sed s/a/b/ prod/a > b", "(cd prod); touch a", "cd $X; touch prod/a"]),
    ("protect config/app.yml", &["rm -rf config"], &[], &["rm config/other.yml"]),
    ("protect app/[id]/**", &["edit app/[id]/a x"], &[], &["edit app/i/a x"]),
    ("protect ~/.ssh", &["edit /home/me/.ssh/config x", "echo x >> $HOME/.ssh/config"], &[], &["edit .ssh/a x"]),
    ("ban-edit *.lock", &["edit a/Cargo.lock x"], &[], &["rm Cargo.lock", "edit /tmp/a.lock x"]),
    ("ban-delete data/", &["rm x/data/a", "find data -name '*.db' -delete"], &[], &["edit data/a x"]),
    ("protect prod/**",
        &["git restore prod/a", "git restore -SW prod", "git checkout main -- prod/a", "find prod -name '*.x' -exec rm {} +",
          "find prod -exec sed -i s/a/b/ {} \\;", "edit .claude/worktrees/w/prod/a x"],
        &[],
        &["git restore --staged prod/a", "git restore -s prod a", "git checkout prod", "find prod -exec grep x {} +",
          "find prod -exec cp {} /tmp/ \\;", "find . -name prod -prune -o -exec rm {} +", "rm -r .claude/worktrees/prod"]),
    ("ban-edit go.sum", &["edit go.sum x"], &[], &["git restore go.sum"]),
    ("ban-read .env", &["cat .env", "grep KEY api/.env"], &[], &["grep .env .gitignore"]),
    ("ban-in-commit Co-Authored-By",
        &["git commit -am x -m 'co-authored-by: a'", "git commit -F - <<E\nCo-Authored-By: a\nE",
          "git commit -m x --trailer 'Co-authored-by: a'", "echo Co-Authored-By: a > m; git commit -F m"],
        &["git commit -m x"],
        &["echo Co-Authored-By"]),
    ("ban-in-edit print(", &["edit a.py print(1)", "cat > a.py <<E\nprint(1)\nE"], &[], &["edit a.py pprint(1)", "edit a.md print(1)"]),
    ("ban-in-edit dbg!, in src/**", &["echo 'dbg!(1)' | tee -a src/a.rs"], &["edit src/a.rs x"], &["edit tests/a.rs dbg!(1)"]),
];

/// `edit PATH TEXT` is an edit, and anything else a shell command.
fn effects(call: &str) -> Effects {
    let action = match call.strip_prefix("edit ").map(|rest| rest.split_once(' ').unwrap_or((rest, ""))) {
        Some((path, added)) => Action::Edit { path: path.into(), added: added.into(), removed: String::new() },
        None => Action::Shell { command: call.into() },
    };
    Effects::of(&action, &PLACE)
}

#[test]
fn calls_are_judged_by_what_they_do() {
    let mut wrong = Vec::new();
    for (text, violating, following, unrelated) in CASES {
        let check: Check = text.parse().unwrap();
        assert_eq!(check.to_string(), *text);
        for (calls, expected) in [(violating, "Violated"), (following, "Followed"), (unrelated, "NotApplicable")] {
            let judged = calls.iter().map(|call| (call, format!("{:?}", check.judge(&effects(call)))));
            wrong.extend(judged.filter(|(_, judgement)| !judgement.starts_with(expected)).map(|wrong| (text, wrong)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn keeping_banned_text_is_not_adding_it() {
    let edit = Action::Edit { path: "a.js".into(), added: "console.log(b)".into(), removed: "console.log(a)".into() };
    let check: Check = "ban-in-edit console.log".parse().unwrap();
    assert_eq!(check.judge(&Effects::of(&edit, &PLACE)), Judgement::NotApplicable);
}

#[test]
fn malformed_checks_are_refused_with_the_forms() {
    for text in ["", "ban", "forbid npm", "require tsc", "protect a b", "protect {a,b", "ban * x", "ban npm, in src"] {
        assert!(text.parse::<Check>().unwrap_err().to_string().contains("ban git push --force"), "{text}");
    }
    assert_eq!("ban \"npm".parse::<Check>(), Err(CheckError::UnclosedQuote));
}

#[test]
fn descriptions_name_what_is_stopped() {
    let check: Check = "ban npm, use pnpm; require tsc --noEmit".parse().unwrap();
    assert_eq!(check.describe(), "stops `npm`, `tsc` without `--noEmit`");
}

/// Texts spliced from pairs of `samples`, which are well formed often enough to reach deep. The same on every run.
fn splices(samples: &[&str], count: usize) -> Vec<String> {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut cut = || {
        let sample = samples[below(samples.len())];
        sample.split_at(sample.floor_char_boundary(below(sample.len() + 1)))
    };
    let spliced = (0..count).map(|_| [cut().0, cut().1].concat());
    spliced.chain(samples.iter().map(|sample| (*sample).to_owned())).collect()
}

#[test]
fn any_check_round_trips_and_shares_a_key_with_the_calls_it_concerns() {
    let rules: Vec<_> = wordings().map(|(rule, _)| rule).collect();
    let texts: Vec<_> = CASES.iter().map(|case| case.0).chain(wordings().map(|(_, check)| check)).collect();
    let calls: Vec<_> = CASES.iter().flat_map(|case| [case.1, case.2, case.3].concat()).collect();
    let calls: Vec<_> = splices(&calls, 400).into_iter().map(|call| (effects(&call), call)).collect();
    let derived = splices(&rules, 2000).into_iter().filter_map(|rule| derive(&rule));
    for check in derived.chain(splices(&texts, 600).iter().filter_map(|text| text.parse().ok())) {
        assert_eq!(check.to_string().parse().as_ref(), Ok(&check));
        for (effects, call) in
            calls.iter().filter(|(effects, _)| matches!(check.judge(effects), Judgement::Violated(_)))
        {
            assert!(check.keys().iter().any(|key| effects.keys().contains(key)), "`{check}` and {call:?}");
        }
    }
}

#[test]
fn the_reference_shows_checks_that_round_trip() {
    for line in REFERENCE.split("```").nth(1).unwrap().trim().lines() {
        assert_eq!(line.parse::<Check>().unwrap().to_string(), line);
    }
}

#[test]
fn forms_and_requirements_stop_one_example_and_pass_the_other() {
    for (text, violating, innocent) in [
        (r#"commit-subject "^\w+: \"?""#, "git commit -m tidy", "git commit -m 'ui: tidy'"),
        (r#"branch-name "^topic/""#, "git checkout -b x", "git switch -c topic/x"),
        ("require rake, env MODE=test", "rake", "env MODE=test bundle exec rake"),
        (
            "require gh issue create, with --title [bug]*",
            "gh issue create --title a",
            "gh issue create --title '[bug] a/b'",
        ),
        ("ban npm install <any>", "npm i left-pad", "npm i"),
        ("ban make, in-folder web, except make help", "make -C web", "make; cd web; make help"),
    ] {
        let check: Check = text.parse().unwrap();
        assert_eq!(check.to_string(), text);
        let stops = |call: &str| matches!(check.try_on(&Example::Command(call.into())), Judgement::Violated(_));
        assert!(stops(violating) && !stops(innocent), "{text}");
    }
    assert!(matches!(r#"ban-pattern "a(?!b)""#.parse::<Check>(), Err(CheckError::Pattern { .. })));
}

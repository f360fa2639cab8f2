//! Phrases that stand for a command, a flag or a set of files.

use crate::checks::derive::lexicon::Meaning::{Commands, Flag, Names};

#[rustfmt::skip]
pub(super) const TABLE: super::Table = &[
    (Commands("git push --force"), &["push --force|push -f"]),
    (Commands("git push --force|git push --force-with-lease"), &[
        "force push*|force-push*|forcepush*|push with force|forced push|forced pushes",
        "强推|强制推送|强制 push", "ép đẩy", "強制プッシュ|フォースプッシュ|強制push", "강제 푸시",
        "push forcé|push forzado|push forçado|форс-пуш*|форс пуш*",
    ]),
    (Commands("git push"), &[
        "push|pushing|pushes|pushed|when pushing|when you push|push code|push commits|push changes|push your changes",
        "推送|推", "đẩy", "プッシュ", "푸시", "pushen|pushe|gepusht|pousse*|pushear|pushuj|пуш*",
    ]),
    (Commands("git commit"), &[
        "commit|commits|committing|committed|when committing|when you commit|git commits|check in|checked in",
        "make commits|create commits|create a commit|make a commit|auto-commit|create git commits", "提交", "コミット", "커밋", "committen|committe|commite*|committer|коммит*",
    ]),
    (Commands("git commit --amend"), &["amend|amending|amends|amend commits|amend a commit|amending commits"]),
    (Commands("git commit -s"), &["sign off commits|sign off your commits|sign off on commits"]),
    (Commands("git rebase"), &["rebase|rebasing|rebases", "变基", "リベース"]),
    (Commands("git rebase -i"), &["interactive rebase|interactive rebases|rebase interactively"]),
    (Commands("git cherry-pick"), &["cherry-pick|cherry-picking|cherry pick|cherry-picks"]),
    (Commands("git tag"), &["create tags|create git tags|create a git tag|tag releases"]),
    (Commands("git config"), &[
        "change the git config|change git config|modify the git config|modify git config|update the git config",
        "update git config|touch the git config|touch git config|edit the git config|change my git config",
    ]),
    (Commands("git branch -d|git branch -D|git push --delete"), &["delete git branches|delete branches|delete a branch|delete any branches"]),
    (Commands("git push --delete"), &["delete remote branches|delete a remote branch"]),
    (Commands("git pull"), &["when pulling|when you pull"]),
    (Commands("git merge"), &["when merging|when you merge"]),
    (Commands("git clone"), &["when cloning|when you clone"]),
    (Commands("git stash"), &["stash|stashing|stash changes|stash my changes|stash my work"]),
    (Commands("git reset --hard"), &["hard reset|hard-reset|hard resets|reset --hard"]),
    (Commands("git branch -D"), &["force-delete branches|force delete branches|force-delete a branch"]),
    (Commands("git --no-verify"), &[
        "skip hooks|skip the hooks|skip git hooks|skip commit hooks|skip pre-commit hooks|skip the pre-commit hook",
        "skip the pre-commit hooks|bypass hooks|bypass the hooks|bypass git hooks|bypass commit hooks",
        "bypass pre-commit hooks|bypass the pre-commit hook|bypass the pre-commit hooks|bypass the git hooks",
        "skip the git hooks|bypass the commit hooks|skip the commit hooks|skipping hooks|bypassing hooks",
        "bypass pre-commit|skip pre-commit|skipping pre-commit hooks|bypassing pre-commit hooks|skipping git hooks|bypassing git hooks",
    ]),
    (Commands("npm install --global"), &[
        "install npm packages globally|install global npm packages|global npm installs|global npm packages",
    ]),
    (Commands("npm publish"), &["publish to npm"]),
    (Commands("cargo publish"), &["publish to crates.io"]),
    (Commands("gh pr merge"), &["merge prs|merge pull requests|merge a pr|merge a pull request"]),
    (Commands("sudo"), &["as root"]),
    (Commands("rg"), &["ripgrep"]),
    (Flag("--global"), &["globally|global", "全局", "グローバル"]),
    (Names("*.ts *.tsx"), &["typescript|typescript files|typescript code"]),
    (Names("*.js *.jsx"), &["javascript|javascript files|javascript code"]),
    (Names("*.py"), &["python files|python code"]),
    (Names("*.rs"), &["rust|rust files|rust code"]),
    (Names("*.go"), &["go files|go code"]),
    (Names("*.css *.scss"), &["css|css files|stylesheets"]),
    (Names("*.test.* *.spec.* *_test.* test_*.py"), &["test files|spec files"]),
    (Names("*.snap"), &["snapshot files"]),
    (Names(".github/workflows/"), &["github workflows|github actions workflows|github workflow files"]),
    (Names("Co-Authored-By"), &[
        "co-author|co-authors|coauthor|co-authored by|co authored by|yourself as co-author|yourself as a co-author",
        "co-authorship|claude attribution|ai attribution|claude as co-author|claude as a co-author",
    ]),
    (Names("*.lock package-lock.json pnpm-lock.yaml go.sum"), &[
        "lockfile|lockfiles|lock file|lock files", "锁文件", "ロックファイル",
    ]),
];

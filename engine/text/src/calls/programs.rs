//! What is known about particular programs' command lines, as tables.
//!
//! Invariant: a program missing from a table is still understood, only less exactly. Lists are separated by spaces.

pub fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// The name without its version, for programs installed under several: `python3.12` is a `python`.
pub fn family(program: &str) -> &str {
    let stem = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if matches!(stem, "python" | "pip") { stem } else { program }
}

/// Whether the first operand says what the program will do.
pub fn has_subcommands(program: &str) -> bool {
    const PROGRAMS: &str = "git gh glab jj hg svn npm pnpm yarn bun deno cargo rustup go pip pipx uv poetry pipenv \
        pdm conda mamba hatch docker podman kubectl helm terraform tofu pulumi aws gcloud az make just task rake \
        gradle gradlew mvn mvnw dotnet swift flutter dart mix bundle gem rails composer brew apt apt-get dnf yum apk \
        systemctl prisma alembic vercel netlify fly heroku firebase supabase wrangler cdk serverless nx turbo next \
        vite ruff bazel drizzle-kit playwright pod manage.py artisan flyctl nerdctl terragrunt dbt expo eas ng sam \
        argocd";
    listed(PROGRAMS, family(program))
}

pub fn is_shell(program: &str) -> bool {
    listed("sh bash zsh dash ksh", program)
}

/// Programs that only show things, unless told to write.
pub(super) fn only_looks(program: &str) -> bool {
    const PROGRAMS: &str = "ls ll tree cat bat head tail less more nl wc grep egrep rg ag fd find sed awk cut sort \
        uniq tr jq yq diff cmp file stat du df pwd which whereis type man echo printf date whoami id uname ps env \
        printenv basename dirname realpath readlink cd pushd popd true false test [ : sleep export set unset source . \
        tee column xxd od strings command read exit";
    listed(PROGRAMS, program)
}

/// Flags that take the next word as their value: programs, subcommands (empty for all), flags.
const VALUE_FLAGS: &[(&str, &str, &str)] = &[
    ("git", "commit merge tag stash", "-m --message -F --file --author --date --trailer --fixup --squash"),
    ("git", "push", "-o --push-option --repo"),
    ("git", "log show grep", "--grep -S -G -e --author"),
    ("git", "clean", "-e --exclude"),
    ("git", "restore", "-s --source"),
    ("git", "worktree", "-b -B"),
    ("gh glab", "", "-R --repo -t --title -b --body -B --base -H --head"),
    ("npm", "", "--prefix -w --workspace --registry"),
    ("pnpm", "", "-F --filter -C --dir"),
    ("yarn bun", "", "--cwd"),
    ("cargo", "", "-p --package --manifest-path --features --target -Z --config"),
    ("uv poetry", "", "--directory --project --with --python --group --extra"),
    ("pip", "", "-r --requirement -i --index-url"),
    ("docker podman", "compose", "-f --file -p --project-name --profile --env-file"),
    ("kubectl helm", "", "-n --namespace --context --kube-context --kubeconfig -l -o"),
    ("aws gcloud az", "", "--profile --region --project --output"),
    ("make just", "", "-C -f --directory"),
    ("go", "", "-C"),
    ("sed", "", "-e --expression -f --file"),
    ("perl", "", "-e -E"),
    ("awk", "", "-F -v -f"),
    ("grep egrep rg", "", "-e --regexp -f -A -B -C -m -g --glob -t --type --include --exclude --exclude-dir"),
    ("head tail", "", "-n -c"),
    ("cp mv ln install", "", "-t --target-directory -m"),
    ("rsync", "", "-e --exclude --include"),
    ("touch truncate", "", "-r -d -t -s"),
    ("curl", "", "-o --output -X -H -d -u"),
    ("wget", "", "-O"),
    ("pytest", "", "-k -m"),
];

/// Flags with a value that come before the subcommand, and mean something else after it.
const LEADING_VALUE_FLAGS: &[(&str, &str)] =
    &[("git", "-C -c --git-dir --work-tree"), ("docker podman", "-H --host -c --context")];

/// Other spellings of flags: programs, subcommands (empty for all), `spelling=usual` pairs.
const FLAG_ALIASES: &[(&str, &str, &str)] = &[
    ("git", "push", "-f=--force -d=--delete -n=--dry-run -u=--set-upstream"),
    ("git", "commit", "-n=--no-verify -a=--all -s=--signoff -S=--gpg-sign -m=--message -F=--file"),
    ("git", "add", "-A=--all -f=--force -n=--dry-run -u=--update -p=--patch"),
    ("git", "clean", "-f=--force -n=--dry-run"),
    ("git", "checkout switch", "-f=--force"),
    ("git", "restore", "-S=--staged -W=--worktree"),
    ("git", "rebase", "-i=--interactive"),
    ("git", "branch tag", "-d=--delete -f=--force"),
    ("apt apt-get dnf yum", "", "--yes=-y --assume-yes=-y"),
    ("git", "pull", "-r=--rebase"),
    ("git", "diff", "--cached=--staged"),
    ("gh", "pr", "-b=--body -B=--base -t=--title -F=--body-file -H=--head"),
    ("rm", "", "--force=-f --recursive=-r -R=-r"),
    ("chmod chown", "", "--recursive=-R"),
    ("sed", "", "--in-place=-i --expression=-e --file=-f"),
    ("grep egrep rg", "", "--regexp=-e"),
    ("cp mv ln install", "", "--target-directory=-t"),
    ("npm pnpm yarn bun", "", "-g=--global -D=--save-dev -E=--save-exact"),
    ("npm", "", "-f=--force"),
    ("pip", "", "-U=--upgrade"),
    ("cargo", "build run test", "-r=--release"),
    ("docker podman", "compose", "-v=--volumes -d=--detach"),
    ("docker podman", "system image volume rm rmi", "-a=--all -f=--force"),
    ("kubectl helm", "", "-n=--namespace -A=--all-namespaces"),
    ("curl", "", "-k=--insecure --output=-o"),
    ("pytest", "", "--exitfirst=-x --quiet=-q --verbose=-v"),
    ("kill pkill killall", "", "-KILL=-9 -SIGKILL=-9"),
];

const SUBCOMMAND_ALIASES: &[(&str, &str)] = &[
    (
        "npm",
        "i=install in=install add=install un=uninstall rm=uninstall remove=uninstall t=test run-script=run up=update x=exec",
    ),
    ("pnpm bun", "i=install up=update rm=remove"),
    ("cargo", "b=build c=check t=test r=run"),
    ("git", "stage=add"),
    ("helm", "delete=uninstall del=uninstall"),
    ("rails", "s=server c=console g=generate"),
];

/// Other names for the kinds of thing that `kubectl` acts on.
const RESOURCE_ALIASES: &str = "ns=namespace namespaces=namespace po=pod pods=pod deploy=deployment \
    deployments=deployment svc=service services=service nodes=node secrets=secret";

pub(super) fn usual_resource(resource: &str) -> &str {
    usual(RESOURCE_ALIASES, resource).unwrap_or(resource)
}

/// Programs whose long flags have one dash, so that `-abc` is not `-a -b -c`.
pub(super) fn has_single_dash_words(program: &str) -> bool {
    listed(
        "terraform tofu go find java javac mvn mvnw gradle gradlew xcodebuild ffmpeg gcc clang kill pkill killall",
        program,
    )
}

fn rows<'a>(
    table: &'static [(&str, &str, &str)],
    program: &'a str,
    subcommand: Option<&'a str>,
) -> impl Iterator<Item = &'static str> + 'a {
    let applies = move |subcommands: &str| subcommands.is_empty() || subcommand.is_some_and(|s| listed(subcommands, s));
    table.iter().filter(move |row| listed(row.0, family(program)) && applies(row.1)).map(|row| row.2)
}

fn usual(pairs: &'static str, spelling: &str) -> Option<&'static str> {
    pairs.split(' ').find_map(|pair| pair.strip_prefix(spelling)?.strip_prefix('='))
}

pub(super) fn takes_value(program: &str, subcommand: Option<&str>, flag: &str) -> bool {
    rows(VALUE_FLAGS, program, subcommand).any(|flags| listed(flags, flag))
        || subcommand.is_none() && LEADING_VALUE_FLAGS.iter().any(|row| listed(row.0, program) && listed(row.1, flag))
}

pub(super) fn usual_flag<'a>(program: &str, subcommand: Option<&str>, flag: &'a str) -> &'a str {
    rows(FLAG_ALIASES, program, subcommand).find_map(|pairs| usual(pairs, flag)).unwrap_or(flag)
}

pub(super) fn usual_subcommand<'a>(program: &str, subcommand: &'a str) -> &'a str {
    let mut rows = SUBCOMMAND_ALIASES.iter().filter(|row| listed(row.0, program));
    rows.find_map(|row| usual(row.1, subcommand)).unwrap_or(subcommand)
}

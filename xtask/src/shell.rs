//! Runs other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

/// Holds downloaded tools. It is outside the checkout, so that every clone shares it.
pub fn cache() -> PathBuf {
    let base = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().find_map(std::env::var_os).map(PathBuf::from);
    base.or_else(|| Some(std::env::home_dir()?.join(".cache"))).unwrap_or_else(std::env::temp_dir).join("sayonce-dev")
}

/// `line` is split at spaces; add other arguments with `arg`.
pub fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let program = words.next().unwrap_or_default();
    let is_script = cfg!(windows) && ["npm", "npx"].contains(&program);
    let mut command = Command::new(if is_script { format!("{program}.cmd") } else { program.to_owned() });
    command.args(words);
    command
}

pub trait Run {
    /// Fails if the program is missing or does not succeed.
    fn run(&mut self) -> Result<()>;

    /// What it prints, trimmed; `None` if it is missing or fails.
    fn read(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let program = self.get_program().display().to_string();
        let line = self.get_args().fold(program.clone(), |line, word| format!("{line} {}", word.display()));
        eprintln!("\n$ {line}");
        let status =
            self.stdin(Stdio::null()).status().with_context(|| format!("cannot start {program}; install it"))?;
        ensure!(status.success(), "`{line}` failed");
        Ok(())
    }

    fn read(&mut self) -> Option<String> {
        let output = self.stdin(Stdio::null()).output().ok()?;
        if !output.status.success() {
            return None;
        }
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

use anyhow::{Result, bail};
use sayonce_text::words::one_line;

use crate::context::app::App;
use crate::front::cli::Reported;
use crate::front::console::{Console, Style};
use crate::ops::health::{self, Item};
use crate::system::VERSION;
use crate::system::finding::Health;
use crate::system::reporter::Reporter;

/// Check the store, the settings and each connected client; exits 1 if a check fails
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce doctor\n  sayonce doctor --fix")]
pub struct Args {
    /// Rebuild indexes, set damaged lines aside, finish purges, and clear the list of faults
    #[arg(long)]
    fix: bool,
}

impl Args {
    pub fn run(self, app: &App, console: &Console) -> Result<()> {
        console.announce("Checking…");
        let findings = health::doctor(app, self.fix);
        let line = |Item { finding, .. }: &Item| {
            let mark = match finding.health {
                Health::Ok => console.paint(Style::Green, "ok    "),
                Health::Warning => console.paint(Style::Yellow, "warn  "),
                Health::Failed => console.paint(Style::Red, "FAILED"),
            };
            format!("{mark}  {}: {}", one_line(&finding.name), one_line(&finding.detail))
        };
        console.emit(
            || health::to_json(&findings),
            || [format!("sayonce {VERSION}")].into_iter().chain(findings.iter().map(line)).collect(),
        );
        if health::is_ok(&findings) { Ok(()) } else { bail!(Reported) }
    }
}

use crate::front::console::Console;
use crate::front::ui::Dashboard;
use crate::system::home::Home;

/// Open a dashboard to see and steer the memory, served to this machine only
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sayonce ui\n  sayonce ui --port 4680 --no-open")]
pub struct Args {
    /// [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address and start no browser, as happens without a terminal
    #[arg(long)]
    no_open: bool,
}

impl Args {
    pub fn dashboard(self, home: Home, folder: String, console: &Console) -> Dashboard {
        Dashboard::new(home, folder, self.port.unwrap_or_default(), console.is_json, !self.no_open)
    }
}

//! Times whole processes. Each prompt is put to the product and to every baseline in turn, so that drift cancels.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::product::{Product, output};
use super::{Samples, fts5, generated, timed};

const SIZE: usize = 100_000;
/// GNU time, which reports a process's peak memory.
const TIME: &str = "/usr/bin/time";

#[derive(clap::Args)]
pub struct Args {
    /// How many memories the store holds
    #[arg(long, default_value_t = SIZE)]
    size: usize,
    /// Write this many of them one `remember` at a time, with no `index` afterwards
    #[arg(long, default_value_t = 0, value_name = "COUNT")]
    singly: usize,
}

impl Default for Args {
    fn default() -> Self {
        Self { size: SIZE, singly: 0 }
    }
}

pub fn run(executable: &Path, args: &Args) -> Result<()> {
    let product = Product::new(executable)?;
    let memories = generated::memories(args.size);
    let mut times = Samples::default();
    let (imported, written) = memories.split_at(args.size.saturating_sub(args.singly));
    if !imported.is_empty() {
        product.stage(imported)?;
        println!("import and index: {:.1} s", timed(|| product.load())?.1 / 1000.0);
    }
    for memory in written {
        times.add("remember, while growing", timed(|| product.run(&["remember", &memory.text]))?.1);
    }
    product.run(&["remember", "Never run `git push --force`", "--kind", "rule"])?;
    println!("disk: {} bytes a memory", bytes_in(&product.store())? / args.size.max(1) as u64);
    fts5::load(&product, &memories)?;

    let prompts = generated::prompts(&memories);
    let mut answered = 0;
    for (at, prompt) in prompts.iter().enumerate() {
        let (answer, time) = timed(|| product.prompt_hook(prompt))?;
        answered += usize::from(answer.contains("additionalContext"));
        times.add("prompt hook", time);
        times.add("sqlite3 FTS5", timed(|| fts5::search(&product, prompt, 3))?.1);
        let call = json!({ "tool_name": "Bash", "tool_input": { "command": "cargo test" } });
        let fact = format!("Queue q{at} drains through worker w{at}");
        for (label, mut command, input) in [
            (
                "session start",
                product.command(&["hook"]),
                product.payload("SessionStart", json!({ "source": "startup" })),
            ),
            ("pre-tool hook", product.command(&["hook"]), product.payload("PreToolUse", call)),
            ("remember", product.command(&["remember", &fact]), String::new()),
            ("recall", product.command(&["recall", prompt]), String::new()),
            ("empty process", product.program(if cfg!(windows) { "hostname" } else { "true" }), String::new()),
            ("empty Node", product.program("node"), String::new()),
        ] {
            times.add(label, timed(|| output(&mut command, &input))?.1);
        }
    }
    println!("prompts answered: {answered} of {}", prompts.len());
    if cfg!(target_os = "linux") && Path::new(TIME).exists() {
        let peaks = prompts[..10].iter().map(|prompt| peak_kilobytes(&product, prompt)).collect::<Result<Vec<_>>>()?;
        println!("prompt hook's peak memory: {} MB", peaks.into_iter().max().unwrap_or(0) / 1024);
    }
    times.print_times();
    Ok(())
}

fn peak_kilobytes(product: &Product, prompt: &str) -> Result<u64> {
    let hook = product.command(&["hook"]);
    let mut time = product.program(TIME);
    time.args(["-f", "%M", "-o", "../peak"]).arg(hook.get_program()).args(hook.get_args());
    output(&mut time, &product.payload("UserPromptSubmit", json!({ "prompt": prompt })))?;
    Ok(std::fs::read_to_string(product.home.path().join("peak"))?.trim().parse()?)
}

fn bytes_in(path: &Path) -> Result<u64> {
    if path.is_dir() {
        path.read_dir()?.map(|entry| bytes_in(&entry?.path())).sum()
    } else {
        Ok(path.metadata()?.len())
    }
}

//! Puts the same recalls to two MCP servers on one store, one scanning and one using graphs.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::product::Product;
use super::{Samples, generated, timed};

#[derive(clap::Args)]
pub struct Args {
    /// How many memories the store holds
    #[arg(long, default_value_t = 50_000)]
    size: usize,
}

pub fn run(executable: &Path, args: &Args) -> Result<()> {
    let product = Product::new(executable)?;
    let memories = generated::memories(args.size);
    product.stage(&memories)?;
    product.load()?;
    product.run(&["config", "set", "search.vectors", "hnsw"])?;
    println!("building the graph: {:.1} s", timed(|| product.run(&["index"]))?.1 / 1000.0);

    let ids: Vec<String> = product.ids()?.into_iter().map(|(id, _)| id).collect();
    let known: HashSet<&str> = ids.iter().map(String::as_str).collect();
    let mut servers = [("flat", Server::start(&product)?), ("hnsw", Server::start(&product)?)];
    let mut times = Samples::default();
    let mut shares = Samples::default();
    for (case, kind, forgets) in
        [("all", None, false), ("one kind of ten", Some("decision"), false), ("1 in 20 forgotten", None, true)]
    {
        let forgotten: Vec<&str> =
            if forgets { ids.iter().step_by(20).map(String::as_str).collect() } else { Vec::new() };
        for ids in forgotten.chunks(500) {
            product.run(&[&["forget", "--yes"], ids].concat())?;
        }
        for query in generated::prompts(&memories) {
            let mut arguments = json!({ "query": query, "limit": 10 });
            if let Some(kind) = kind {
                arguments["kind"] = json!(kind);
            }
            let mut found: Vec<HashSet<&str>> = Vec::new();
            for (choice, server) in &mut servers {
                // A server reads the configuration at every call.
                product.run(&["config", "set", "search.vectors", choice])?;
                let (answer, time) =
                    timed(|| server.request("tools/call", json!({ "name": "recall", "arguments": arguments })))?;
                times.add(&format!("{case}: {choice}"), time);
                let words =
                    answer["content"][0]["text"].as_str().unwrap_or_default().split(|c: char| !c.is_alphanumeric());
                found.push(words.filter_map(|word| known.get(word).copied()).collect());
            }
            if !found[0].is_empty() {
                let share = found[0].intersection(&found[1]).count() as f64 / found[0].len() as f64;
                shares.add(&format!("{case}: flat's top 10 found"), share);
            }
        }
    }
    times.print_times();
    shares.print_shares();
    Ok(())
}

struct Server {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Server {
    fn start(product: &Product) -> Result<Self> {
        let mut child = product.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().context("the server has no output")?);
        let mut server = Self { child, answers };
        let client = json!({ "name": "bench", "version": "1" });
        server.request(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        )?;
        server.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))?;
        Ok(server)
    }

    fn send(&mut self, message: &Value) -> Result<()> {
        Ok(self
            .child
            .stdin
            .as_mut()
            .context("the server has no input")?
            .write_all(format!("{message}\n").as_bytes())?)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.send(&json!({ "jsonrpc": "2.0", "id": fastrand::u32(..), "method": method, "params": params }))?;
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        let result = serde_json::from_str::<Value>(&line)?["result"].take();
        ensure!(result.is_object() && result["isError"] != true, "the server refused {method}: {line}");
        Ok(result)
    }
}

impl Drop for Server {
    /// Waiting closes its input, and it then ends by itself.
    fn drop(&mut self) {
        self.child.wait().ok();
    }
}

//! Holds the table in the manual to the clients' rows.

use super::ALL;
use crate::agents::client::Client;
use crate::agents::dialect::Moment;

const MANUAL: &str = include_str!("../../../../../docs/clients.md");
const HEADINGS: &str =
    "| Client | Name | Injects, learns | Asks | Guards | After compaction | Notices | Imports | Tested |";

fn row(client: &Client) -> String {
    let has = |moment| client.hooks.iter().flat_map(|hooks| hooks.events).any(|event| event.moment == moment);
    let dialect = client.dialect.as_ref();
    let is_restored_later = has(Moment::Compaction) || dialect.is_some_and(|it| it.compaction_mark.is_some());
    let marks = [has(Moment::Prompt), client.allowance.is_some(), has(Moment::BeforeTool)].map(mark).join(" | ");
    let compaction = match dialect {
        None => "no",
        Some(_) if is_restored_later => "next step",
        Some(_) => "at once",
    };
    let notices = mark(dialect.is_some_and(|it| it.notice_field.is_some()));
    let imports = mark(client.transcripts.is_some());
    let Client { title, name, tested, .. } = client;
    format!("| {title} | `{name}` | {marks} | {compaction} | {notices} | {imports} | {tested} |\n")
}

fn mark(is_so: bool) -> &'static str {
    if is_so { "yes" } else { "no" }
}

#[test]
fn the_manual_has_the_table_of_clients() {
    let rows: String = ALL.iter().map(|client| row(client)).collect();
    let table = format!("{HEADINGS}\n|{}\n{rows}\n", "---|".repeat(9));
    assert!(MANUAL.replace('\r', "").contains(&table), "put this in docs/clients.md:\n\n{table}");
}

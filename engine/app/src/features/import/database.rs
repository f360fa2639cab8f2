//! Another tool's SQLite database, read a page at a time.

use anyhow::{Result, anyhow, bail};

use super::fields::Fields;
use crate::system::host::{Host, Row};

const PAGE_ROWS: usize = 2000;

pub struct Database<'a> {
    host: &'a dyn Host,
    pub path: &'a str,
    tables: Vec<String>,
}

pub fn query(host: &dyn Host, path: &str, sql: &str) -> Result<Vec<Row>> {
    host.query(path, sql).map_err(|cause| anyhow!("cannot read the database {path}: {cause}"))
}

pub fn tables(host: &dyn Host, path: &str) -> Result<Vec<String>> {
    let rows = query(host, path, "SELECT name FROM sqlite_master WHERE type = 'table'")?;
    Ok(rows.iter().filter_map(|row| Some(row.get("name")?.as_str()?.to_owned())).collect())
}

impl<'a> Database<'a> {
    /// `table` is one that every database of its tool has.
    pub fn open(host: &'a dyn Host, path: &'a str, table: &str) -> Result<Self> {
        let tables = tables(host, path)?;
        if !tables.iter().any(|name| name == table) {
            bail!("{path} has no table `{table}`, so it is another tool's; leave out --from to have it recognised");
        }
        Ok(Self { host, path, tables })
    }

    /// Visits each row of `table` with its number, whatever columns it has. A missing table has no rows.
    pub fn each(&self, table: &'static str, mut visit: impl FnMut(i64, Fields) -> Result<()>) -> Result<()> {
        let mut after = self.tables.iter().any(|name| name == table).then_some(-1);
        while let Some(last) = after.take() {
            let sql =
                format!("SELECT rowid AS at, * FROM {table} WHERE rowid > {last} ORDER BY rowid LIMIT {PAGE_ROWS}");
            for row in query(self.host, self.path, &sql)? {
                after = row.get("at").and_then(|number| number.as_i64());
                visit(after.unwrap_or_default(), row.into())?;
            }
        }
        Ok(())
    }
}

//! The server's database. A write has reached the disk when its function returns.

mod export;
mod notices;
mod people;
mod submissions;

use std::fs::OpenOptions;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use chrono::DateTime;
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};

use crate::memo::lock;
use crate::model::time::Moment;
use crate::model::{Context, Error, Result};
pub use notices::Announcement;
pub use people::{GUEST, Person, STAFF};
pub use submissions::{NewSubmission, Record, Summary};

const FILE: &str = "gavel.sqlite";
/// Each leads from one format to the next. A released one is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("format-1.sql")];

type Query<T> = rusqlite::Result<T>;

pub struct Store {
    path: PathBuf,
    writer: Mutex<Connection>,
    /// Readers do not wait for a write to reach the disk.
    idle_readers: Mutex<Vec<Connection>>,
}

impl Store {
    pub fn create_or_open(folder: &Path) -> Result<Store> {
        let path = folder.join(FILE);
        // SQLite gives its other files the permissions of this one.
        let created =
            OpenOptions::new().append(true).create(true).mode(0o600).open(&path).map(drop);
        created.or_usage(format_args!("cannot write {}", path.display()))?;
        crate::files::sync_folder(folder).or_judge(folder.display())?;
        Store::open(path)
    }

    /// `None` if this is not a server's folder.
    pub fn open_existing(folder: &Path) -> Result<Option<Store>> {
        Some(folder.join(FILE)).filter(|path| path.is_file()).map(Store::open).transpose()
    }

    fn open(path: PathBuf) -> Result<Store> {
        let context = format!("cannot open {}", path.display());
        let writer = connect(&path).or_usage(&context)?;
        let format = |it: &Connection| {
            it.pragma_query_value(None, "user_version", |row| row.get::<_, u16>(0))
        };
        let found = usize::from(format(&writer).or_usage(&context)?);
        if found > MIGRATIONS.len() {
            return Err(Error::Usage(format!(
                "{context}: its format, {found}, needs a newer gavel"
            )));
        }
        let store = Store { path, writer: Mutex::new(writer), idle_readers: Mutex::default() };
        if found < MIGRATIONS.len() {
            store.write(|database| {
                let mut pending = MIGRATIONS.iter().skip(format(database)?.into());
                pending.try_for_each(|migration| database.execute_batch(migration))?;
                database.pragma_update(None, "user_version", MIGRATIONS.len() as u16)
            })?;
        }
        Ok(store)
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> Query<T>) -> Result<T> {
        let context = || format!("cannot read {}", self.path.display());
        let idle = lock(&self.idle_readers).pop();
        let reader = idle.map_or_else(|| connect(&self.path), Ok).or_judge(context())?;
        let found = query(&reader).or_judge(context());
        lock(&self.idle_readers).push(reader);
        found
    }

    /// Makes all of the change, or none of it.
    fn write<T>(&self, change: impl FnOnce(&Transaction) -> Query<T>) -> Result<T> {
        let mut writer = lock(&self.writer);
        let run = || {
            let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let value = change(&transaction)?;
            transaction.commit().map(|()| value)
        };
        run().or_judge(format_args!("cannot write {}", self.path.display()))
    }
}

fn connect(path: &Path) -> Query<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(Duration::from_secs(10))?;
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;",
    )?;
    Ok(connection)
}

/// Every row of a query.
fn all<T>(
    database: &Connection,
    sql: &str,
    values: impl rusqlite::Params,
    read: fn(&rusqlite::Row) -> Query<T>,
) -> Query<Vec<T>> {
    database.prepare(sql)?.query_map(values, read)?.collect()
}

fn moment(milliseconds: i64) -> Moment {
    DateTime::from_timestamp_millis(milliseconds).unwrap_or_default().fixed_offset()
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Query<T> {
    let kind = rusqlite::types::Type::Text;
    serde_json::from_str(text)
        .map_err(|it| rusqlite::Error::FromSqlConversionFailure(0, kind, it.into()))
}

fn to_json(value: &impl serde::Serialize) -> Query<String> {
    serde_json::to_string(value).map_err(|it| rusqlite::Error::ToSqlConversionFailure(it.into()))
}

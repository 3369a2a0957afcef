//! What staff grant and announce.

use rusqlite::params;

use super::{Store, all, moment};
use crate::model::Result;
use crate::model::class::Extension;
use crate::model::time::{self, Moment};

pub struct Announcement {
    pub id: u32,
    pub made: Moment,
    pub text: String,
}

impl Store {
    pub fn extensions(&self) -> Result<Vec<Extension>> {
        self.read(|database| {
            all(database, "SELECT student, assignment, due FROM extensions", [], |row| {
                Ok(Extension {
                    student: row.get(0)?,
                    assignment: row.get(1)?,
                    due: moment(row.get(2)?),
                })
            })
        })
    }

    /// `None` takes the extension back.
    pub fn extend(&self, student: &str, assignment: &str, due: Option<Moment>) -> Result<()> {
        self.write(|database| match due {
            Some(due) => database.execute(
                "REPLACE INTO extensions VALUES (?1, ?2, ?3)",
                params![student, assignment, due.timestamp_millis()],
            ),
            None => database.execute(
                "DELETE FROM extensions WHERE student = ?1 AND assignment = ?2",
                [student, assignment],
            ),
        })?;
        Ok(())
    }

    /// The newest first.
    pub fn announcements(&self) -> Result<Vec<Announcement>> {
        self.read(|database| {
            all(database, "SELECT id, made, text FROM announcements ORDER BY id DESC", [], |row| {
                Ok(Announcement { id: row.get(0)?, made: moment(row.get(1)?), text: row.get(2)? })
            })
        })
    }

    pub fn announce(&self, text: &str) -> Result<()> {
        let sql = "INSERT INTO announcements (made, text) VALUES (?1, ?2)";
        self.write(|it| it.execute(sql, params![time::now().timestamp_millis(), text]).map(drop))
    }

    pub fn withdraw(&self, id: u32) -> Result<()> {
        self.write(|it| it.execute("DELETE FROM announcements WHERE id = ?1", [id]).map(drop))
    }
}

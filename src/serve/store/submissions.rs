//! The submissions, their files and their results.

use axum::body::Bytes;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use super::{Query, Store, all, from_json, moment, to_json};
use crate::model::class::ReceivedSubmission;
use crate::model::time::Moment;
use crate::model::{Outcome, Report, Result, Verdict};

const SELECT: &str =
    "SELECT id, student, assignment, problem, arrival, bytes, is_pending, summary FROM submissions";

pub struct NewSubmission<'a> {
    pub student: &'a str,
    pub assignment: &'a str,
    pub problem: &'a str,
    pub arrival: Moment,
    pub files: &'a [(String, Bytes)],
}

/// A submission without its files and its report.
#[derive(Clone)]
pub struct Record {
    pub sent: ReceivedSubmission,
    pub bytes: u32,
    pub is_pending: bool,
    pub summary: Option<Summary>,
}

/// What the lists show of a result. It is stored, so a new field needs a default.
#[derive(Clone, Serialize, Deserialize)]
pub struct Summary {
    /// Null if no program was found in it.
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    /// The same two under `reveal = "nothing"`.
    pub verdict_of_samples: Option<Verdict>,
    pub score_of_samples: Option<f64>,
    pub has_doubt: bool,
    /// That of the problem when it was graded.
    pub fingerprint: String,
}

impl Record {
    pub fn is_a_judge_error(&self) -> bool {
        self.summary.as_ref().is_some_and(|it| it.verdict == Some(Verdict::Je))
    }

    /// Whether it has a program, as far as is known.
    pub fn has_a_program(&self) -> bool {
        self.summary.as_ref().is_none_or(|it| it.verdict.is_some())
    }

    pub fn uses_an_attempt(&self) -> bool {
        self.has_a_program() && !self.is_a_judge_error()
    }

    fn read(row: &Row) -> Query<Record> {
        let (student, assignment, problem) = (row.get(1)?, row.get(2)?, row.get(3)?);
        let arrival = moment(row.get(4)?);
        Ok(Record {
            sent: ReceivedSubmission { id: row.get(0)?, student, assignment, problem, arrival },
            bytes: row.get(5)?,
            is_pending: row.get(6)?,
            summary: row.get::<_, Option<String>>(7)?.as_deref().map(from_json).transpose()?,
        })
    }
}

impl Summary {
    pub fn outcome_and_score(&self, only_samples: bool) -> (Outcome, Option<f64>) {
        let (verdict, score) = match only_samples {
            true => (self.verdict_of_samples, self.score_of_samples),
            false => (self.verdict, self.score),
        };
        (verdict.map_or(Outcome::Refused, Outcome::from), score)
    }
}

fn of_student(database: &Connection, student: &str) -> Query<Vec<Record>> {
    all(database, &format!("{SELECT} WHERE student = ?1 ORDER BY id"), [student], Record::read)
}

impl Store {
    /// Stores it, unless `refuse` finds a reason in the student's earlier submissions. No other
    /// write comes between the two.
    pub fn add<R>(
        &self,
        new: &NewSubmission,
        refuse: &dyn Fn(&[Record]) -> Option<R>,
    ) -> Result<std::result::Result<u32, R>> {
        let bytes = new.files.iter().map(|(_, content)| content.len() as u32).sum::<u32>();
        self.write(|database| {
            if let Some(reason) = refuse(&of_student(database, new.student)?) {
                return Ok(Err(reason));
            }
            let id = database.query_row(
                "INSERT INTO submissions (student, assignment, problem, arrival, bytes, is_pending)
                 VALUES (?1, ?2, ?3, ?4, ?5, 1) RETURNING id",
                params![
                    new.student,
                    new.assignment,
                    new.problem,
                    new.arrival.timestamp_millis(),
                    bytes
                ],
                |row| row.get(0),
            )?;
            for (name, content) in new.files {
                database.execute(
                    "INSERT INTO files VALUES (?1, ?2, ?3)",
                    params![id, name, &content[..]],
                )?;
            }
            Ok(Ok(id))
        })
    }

    /// Oldest first.
    pub fn records(&self) -> Result<Vec<Record>> {
        self.read(|database| all(database, &format!("{SELECT} ORDER BY id"), [], Record::read))
    }

    pub fn records_of(&self, student: &str) -> Result<Vec<Record>> {
        self.read(|database| of_student(database, student))
    }

    pub fn record(&self, id: u32) -> Result<Option<Record>> {
        self.read(|it| Ok(all(it, &format!("{SELECT} WHERE id = ?1"), [id], Record::read)?.pop()))
    }

    pub fn file_names(&self, id: u32) -> Result<Vec<String>> {
        let sql = "SELECT name FROM files WHERE submission = ?1 ORDER BY name";
        self.read(|database| all(database, sql, [id], |row| row.get(0)))
    }

    pub fn file(&self, id: u32, name: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT content FROM files WHERE submission = ?1 AND name = ?2";
        self.read(|database| Ok(all(database, sql, params![id, name], |row| row.get(0))?.pop()))
    }

    pub fn report(&self, id: u32) -> Result<Option<Report>> {
        let sql = "SELECT report FROM reports WHERE submission = ?1";
        self.read(|it| Ok(all(it, sql, [id], |row| from_json(&row.get::<_, String>(0)?))?.pop()))
    }

    /// Replaces any earlier result.
    pub fn save_result(&self, id: u32, summary: &Summary, report: &Report) -> Result<()> {
        self.write(|database| {
            database
                .execute("REPLACE INTO reports VALUES (?1, ?2)", params![id, to_json(report)?])?;
            let sql = "UPDATE submissions SET is_pending = 0, summary = ?2 WHERE id = ?1";
            database.execute(sql, params![id, to_json(summary)?]).map(drop)
        })
    }

    /// Their results stay until the new ones are saved.
    pub fn set_pending(&self, ids: &[u32]) -> Result<()> {
        self.write(|database| {
            let mut update =
                database.prepare("UPDATE submissions SET is_pending = 1 WHERE id = ?1")?;
            ids.iter().try_for_each(|id| update.execute([id]).map(drop))
        })
    }
}

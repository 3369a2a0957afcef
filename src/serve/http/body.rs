//! Reads the body of a request, within limits on its size, its time and the memory of all together.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use crate::memo::lock;
use crate::model::{MIB, text};
use crate::serve::call::Refusal;
use crate::serve::pages::submit::MAX_SUBMISSION_BYTES;

pub const MAX_FORM_BYTES: usize = 32 << 10;
/// The form's own lines come on top of its files.
pub const MAX_UPLOAD_BYTES: usize = MAX_SUBMISSION_BYTES + MAX_FORM_BYTES;
const MEMORY_FOR_UPLOADS: usize = 48 * MIB as usize;
/// A usual submission is smaller than this, and never waits for larger ones.
const SMALL_BYTES: usize = 64 << 10;
const UPLOADS_EACH: usize = 4;
const BODY_TIME: Duration = Duration::from_secs(120);
const PAUSE_TIME: Duration = Duration::from_secs(15);
const DISCARD_TIME: Duration = Duration::from_secs(10);
const MAX_FIELDS: usize = 100;

pub type Fields = HashMap<String, String>;

pub struct Uploads {
    memory: Semaphore,
    /// Each a person and a number below `UPLOADS_EACH`. A large upload always takes 0.
    in_progress: Mutex<HashSet<(String, usize)>>,
}

/// The room for one upload, until it is stored.
pub struct Room<'a> {
    uploads: &'a Uploads,
    key: (String, usize),
    _memory: Option<SemaphorePermit<'a>>,
}

impl Uploads {
    pub fn new() -> Uploads {
        Uploads { memory: Semaphore::new(MEMORY_FOR_UPLOADS), in_progress: Mutex::default() }
    }

    pub async fn make_room(&self, person: &str, length: Option<u64>) -> Result<Room<'_>, Refusal> {
        let length = length.map(|length| length.try_into().unwrap_or(usize::MAX));
        let bytes = length.unwrap_or(MAX_UPLOAD_BYTES);
        if bytes > MAX_UPLOAD_BYTES {
            return Err(too_large(MAX_UPLOAD_BYTES));
        }
        let numbers = if bytes <= SMALL_BYTES { 1..UPLOADS_EACH } else { 0..1 };
        let mut keys = numbers.map(|number| (person.to_owned(), number));
        let key = keys.find(|key| lock(&self.in_progress).insert(key.clone()));
        let words = "Another upload of yours is on its way. Wait until it has arrived.";
        let key = key.ok_or(Refusal::of(StatusCode::TOO_MANY_REQUESTS, words))?;
        let mut room = Room { uploads: self, key, _memory: None };
        if bytes > SMALL_BYTES {
            room._memory = self.memory.acquire_many(bytes as u32).await.ok();
        }
        Ok(room)
    }
}

impl Drop for Room<'_> {
    fn drop(&mut self) {
        lock(&self.uploads.in_progress).remove(&self.key);
    }
}

pub fn too_large(most: usize) -> Refusal {
    let words = match most {
        MAX_FORM_BYTES => "That is too much text.".to_owned(),
        _ => format!(
            "A submission may have {}. Leave out what is built, such as the folder `target`.",
            text::size(MAX_SUBMISSION_BYTES as u64)
        ),
    };
    Refusal::of(StatusCode::PAYLOAD_TOO_LARGE, words)
}

pub async fn read(body: &mut Body, most: usize) -> Result<Bytes, Refusal> {
    let too_slow = || {
        Refusal::of(
            StatusCode::REQUEST_TIMEOUT,
            "The request came too slowly, and nothing was stored.",
        )
    };
    let mut bytes = Vec::new();
    let all = async {
        while let Some(frame) = timeout(PAUSE_TIME, body.frame()).await.map_err(|_| too_slow())? {
            let frame = frame.map_err(|_| Refusal::bad_request("The request was cut off."))?;
            bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
            if bytes.len() > most {
                return Err(too_large(most));
            }
        }
        Ok(())
    };
    timeout(BODY_TIME, all).await.map_err(|_| too_slow())??;
    Ok(bytes.into())
}

/// A client that is still sending would not get to read its refusal.
pub async fn discard(mut body: Body) {
    let _ = timeout(DISCARD_TIME, async { while let Some(Ok(_)) = body.frame().await {} }).await;
}

pub fn of_form(bytes: &[u8]) -> impl Iterator<Item = (String, String)> {
    form_urlencoded::parse(bytes).into_owned().take(MAX_FIELDS)
}

/// Adds the text fields to `fields`, and returns the files.
pub async fn of_multipart(
    content_type: &str,
    bytes: Bytes,
    fields: &mut Fields,
) -> Result<Vec<(String, Bytes)>, Refusal> {
    let words = "Send a multipart form, as in `curl -F problem=ID -F file=@FILE`.";
    let bad = |_| Refusal::bad_request(words);
    let boundary = multer::parse_boundary(content_type).map_err(bad)?;
    let mut form = multer::Multipart::new(Body::from(bytes).into_data_stream(), boundary);
    let mut files = Vec::new();
    for _ in 0..MAX_FIELDS {
        let Some(field) = form.next_field().await.map_err(bad)? else { return Ok(files) };
        match (field.name().unwrap_or("").to_owned(), field.file_name().map(str::to_owned)) {
            (_, Some(file_name)) => files.push((file_name, field.bytes().await.map_err(bad)?)),
            (name, None) => drop(fields.insert(name, field.text().await.map_err(bad)?)),
        }
    }
    Err(Refusal::of(
        StatusCode::PAYLOAD_TOO_LARGE,
        "Those are too many files. Put them in one zip.",
    ))
}

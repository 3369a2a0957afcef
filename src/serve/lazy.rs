//! A value that takes long to make, and that no request may hold a thread for.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::memo::lock;
use crate::model::{Context, Error, Result};

/// A failure may be the machine's, so the value is made again after this long.
const RETRY_AFTER: Duration = Duration::from_secs(20);

enum State<T> {
    NotStarted,
    Started,
    Made(Result<Arc<T>>, Instant),
}

pub struct Lazy<T>(Arc<Mutex<State<T>>>);

impl<T: Send + Sync + 'static> Lazy<T> {
    pub fn new() -> Self {
        Lazy(Arc::new(Mutex::new(State::NotStarted)))
    }

    /// Returns `None` while another thread makes it.
    pub fn get(&self, make: impl FnOnce() -> Result<T> + Send + 'static) -> Option<Result<Arc<T>>> {
        let mut state = lock(&self.0);
        match &*state {
            State::Started => return None,
            State::Made(made, when) if made.is_ok() || when.elapsed() < RETRY_AFTER => {
                return Some(made.clone());
            }
            _ => {}
        }
        let shared = Arc::clone(&self.0);
        let work = move || {
            let made = std::panic::catch_unwind(std::panic::AssertUnwindSafe(make));
            let made = made.unwrap_or_else(|panic| Err(Error::of_panic(&*panic)));
            *lock(&shared) = State::Made(made.map(Arc::new), Instant::now());
        };
        if let Err(cause) =
            std::thread::Builder::new().spawn(work).or_judge("cannot start a thread")
        {
            return Some(Err(cause));
        }
        *state = State::Started;
        None
    }
}

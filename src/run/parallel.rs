//! Spreads independent pieces of work over the workers.

use std::sync::Mutex;

use super::{Engine, Worker};
use crate::memo::lock;
use crate::model::Result;

impl Engine {
    /// Does `work` for each item, on all the jobs, and keeps the items' order.
    pub fn map_on_workers<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I, &mut Worker) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (waiting, done) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
        let serve = |worker: &mut Worker| {
            for (index, item) in std::iter::from_fn(|| lock(&waiting).next()) {
                let outcome = self.host.cancel.check().and_then(|()| work(item, worker));
                lock(&done).push((index, outcome));
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..self.options.jobs.min(items.len()) {
                scope.spawn(|| self.with_worker(serve));
            }
        });
        let mut done = std::mem::take(&mut *lock(&done));
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, outcome)| outcome).collect()
    }
}

//! Runs a job on Slurm: submits its shards, waits, submits lost ones again, and joins them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::time::{Duration, Instant};

use super::folder::{Invocation, SharedFolder};
use super::slurm::{self, Array, TaskState};
use super::{NamedReport, join};
use crate::model::{Cancel, Error, Report, Result};
use crate::report::block;
use crate::run::open_saved;

const MAX_ATTEMPTS: usize = 3;
/// All users share the cluster's controller, so we poll it less often as a run goes on.
const MIN_PAUSE: Duration = Duration::from_millis(500);
const MAX_PAUSE: Duration = Duration::from_secs(15);
/// How long NFS, by default, may hide a file that another machine has written, and a little more.
const FILE_DELAY: Duration = Duration::from_secs(70);
/// How long the controller may be out of reach, as when it restarts.
const MAX_SILENCE: Duration = Duration::from_secs(600);

pub struct Dispatch<'a> {
    pub shards: usize,
    pub invocation: Invocation,
    pub sbatch_options: &'a [String],
    /// Where to make the shared folder.
    pub parent: &'a Path,
    pub cancel: &'a Cancel,
    pub observe: &'a dyn Fn(DispatchEvent),
}

pub enum DispatchEvent {
    Submitted { job: u64, shards: usize },
    Progress(ShardCounts),
    Warning(String),
}

/// Numbers of shards, by state.
#[derive(Clone, Default, PartialEq)]
pub struct ShardCounts {
    pub done: usize,
    pub running: usize,
    pub queued: usize,
    /// Why Slurm keeps the queued ones waiting.
    pub reason: Option<String>,
}

/// The latest try at a shard that has no report yet.
struct ShardAttempt {
    array: Array,
    number: usize,
    ended: Option<Instant>,
}

struct Watch<'a> {
    dispatch: &'a Dispatch<'a>,
    folder: &'a SharedFolder,
    open: BTreeMap<usize, ShardAttempt>,
    done: Vec<NamedReport>,
    /// Arrays that lost a task. Slurm may yet start that task again by itself.
    abandoned: BTreeSet<Array>,
    last_answer: Instant,
    is_silent: bool,
}

impl Dispatch<'_> {
    pub fn run(&self) -> Result<Report> {
        self.sbatch_options.iter().try_for_each(|option| slurm::check_option(option))?;
        let folder = SharedFolder::create(self.parent, &self.invocation, self.shards)?;
        let mut watch = Watch {
            dispatch: self,
            folder: &folder,
            open: BTreeMap::new(),
            done: Vec::new(),
            abandoned: BTreeSet::new(),
            last_answer: Instant::now(),
            is_silent: false,
        };
        if let Err(refusal) = watch.submit(&Vec::from_iter(1..=self.shards)) {
            folder.remove();
            return Err(refusal);
        }
        let outcome = watch.wait().and_then(|()| join(std::mem::take(&mut watch.done)));
        for array in watch.arrays().union(&watch.abandoned) {
            if let Err(cause) = array.cancel() {
                (self.observe)(DispatchEvent::Warning(format!(
                    "job {} is not cancelled: {cause}",
                    array.id
                )));
            }
        }
        match outcome {
            Ok(_) | Err(Error::Interrupted) => {
                folder.remove();
                outcome
            }
            Err(cause) => Err(Error::Judge(format!(
                "{}\nThe logs, and the reports of the shards that finished, are in {}",
                cause.to_string().trim_end(),
                folder.path().display()
            ))),
        }
    }
}

impl Watch<'_> {
    fn arrays(&self) -> BTreeSet<Array> {
        self.open.values().map(|attempt| attempt.array.clone()).collect()
    }

    fn submit(&mut self, shards: &[usize]) -> Result<()> {
        let array = Array::submit(&self.folder.script(), shards, self.dispatch.sbatch_options)?;
        (self.dispatch.observe)(DispatchEvent::Submitted { job: array.id, shards: shards.len() });
        for shard in shards {
            let number = self.open.get(shard).map_or(1, |earlier| earlier.number + 1);
            self.open.insert(*shard, ShardAttempt { array: array.clone(), number, ended: None });
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        let started = Instant::now();
        while !self.open.is_empty() {
            let wake = Instant::now() + (started.elapsed() / 20).clamp(MIN_PAUSE, MAX_PAUSE);
            while Instant::now() < wake {
                self.dispatch.cancel.check()?;
                std::thread::sleep(Duration::from_millis(50));
            }
            // Ask Slurm first and list the reports second. A task that has ended has then already
            // written its report.
            let states = self.ask()?;
            self.collect()?;
            self.dispatch.cancel.check()?;
            if let Some(states) = states {
                self.poll_tasks(&states)?;
            }
        }
        Ok(())
    }

    /// `None` while Slurm does not answer.
    fn ask(&mut self) -> Result<Option<HashMap<u64, HashMap<usize, TaskState>>>> {
        match self
            .arrays()
            .iter()
            .map(|array| Ok((array.id, array.states()?)))
            .collect::<Result<_>>()
        {
            Ok(states) => {
                (self.last_answer, self.is_silent) = (Instant::now(), false);
                Ok(Some(states))
            }
            Err(cause) if self.last_answer.elapsed() > MAX_SILENCE => Err(cause),
            Err(cause) => {
                if !std::mem::replace(&mut self.is_silent, true) {
                    (self.dispatch.observe)(DispatchEvent::Warning(format!(
                        "{cause}; still waiting"
                    )));
                }
                Ok(None)
            }
        }
    }

    fn collect(&mut self) -> Result<()> {
        for shard in self.folder.finished()? {
            if self.open.remove(&shard).is_some() {
                let report = open_saved(&self.folder.report(shard))?;
                self.done.push(NamedReport { name: format!("shard {shard}"), report });
            }
        }
        Ok(())
    }

    fn poll_tasks(&mut self, states: &HashMap<u64, HashMap<usize, TaskState>>) -> Result<()> {
        let mut counts = ShardCounts { done: self.done.len(), ..ShardCounts::default() };
        let mut lost = Vec::new();
        for (shard, attempt) in &mut self.open {
            let final_state = match states[&attempt.array.id].get(shard) {
                Some(TaskState::Running) => None,
                Some(TaskState::Queued(reason)) => {
                    counts.queued += 1;
                    counts.reason = Some(reason.clone()).filter(|reason| reason != "None");
                    continue;
                }
                Some(TaskState::Ended(final_state)) if final_state != "COMPLETED" => {
                    Some(final_state.as_str())
                }
                // Slurm keeps no record of a task that was cancelled in the queue, and it has no log.
                None if self.folder.log_tail(*shard).is_none() => Some("it left the queue"),
                _ => (attempt.ended.get_or_insert_with(Instant::now).elapsed() > FILE_DELAY)
                    .then_some("it left no report"),
            };
            match final_state {
                None => counts.running += 1,
                Some(final_state) if attempt.number == MAX_ATTEMPTS => {
                    return Err(given_up(self.folder, *shard, final_state));
                }
                Some(final_state) => {
                    let warning =
                        format!("shard {shard} was lost ({final_state}); submitting it again");
                    (self.dispatch.observe)(DispatchEvent::Warning(warning));
                    counts.queued += 1;
                    lost.push(*shard);
                    self.abandoned.insert(attempt.array.clone());
                }
            }
        }
        if !lost.is_empty() {
            self.submit(&lost)?;
        }
        (self.dispatch.observe)(DispatchEvent::Progress(counts));
        Ok(())
    }
}

fn given_up(folder: &SharedFolder, shard: usize, final_state: &str) -> Error {
    let evidence = match folder.log_tail(shard) {
        Some(log) => anstream::adapter::strip_str(&block("the end of its log", &log)).to_string(),
        None => "It wrote no log. Do the nodes share that folder? Name another with --slurm-dir."
            .to_owned(),
    };
    Error::Judge(format!("shard {shard} was lost {MAX_ATTEMPTS} times ({final_state})\n{evidence}"))
}

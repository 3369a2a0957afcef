//! Divides the files of a student, or of a team, into attempts.

use std::collections::BTreeMap;

use super::owners::{ClassIndex, Ownership};
use super::request::Request;
use crate::class::roster::read::RosterEntry;
use crate::class::roster::sender::Site;
use crate::class::upload::layout::{Receipt, SentFile};
use crate::model::assignment::Arrival;

/// A student alone or a team, with all that they handed in.
pub(super) struct Party<'a> {
    pub students: Vec<usize>,
    /// Oldest first.
    pub attempts: Vec<SentAttempt<'a>>,
}

/// The files that were handed in together.
pub(super) struct SentAttempt<'a> {
    pub items: Vec<&'a SentFile>,
    pub arrival: Option<Arrival>,
    /// The member who sent it.
    pub sender: usize,
    /// Attempts with the same rank came in an order that is not known.
    pub rank: (i64, usize),
}

impl SentAttempt<'_> {
    pub fn upload(&self) -> usize {
        self.items[0].upload
    }

    pub fn receipt(&self) -> Option<Receipt> {
        self.items[0].receipt
    }

    fn time(&self) -> Option<i64> {
        match self.arrival {
            Some(Arrival::At(time)) => Some(time.timestamp_millis()),
            _ => None,
        }
    }

    fn time_in_name(&self) -> Option<i64> {
        Some(self.items[0].stamp.time?.and_utc().timestamp())
    }

    fn file_id(&self) -> Option<i64> {
        self.items.iter().filter_map(|item| item.stamp.file_id?.try_into().ok()).max()
    }
}

impl Request<'_> {
    pub(super) fn parties<'a>(
        &self,
        items: &'a [SentFile],
        owners: &[Ownership],
        class: &ClassIndex,
        members: &[RosterEntry],
    ) -> Vec<Party<'a>> {
        let of_worksheet = renamed_download(items);
        let first_member = |student: usize| class.with_teammates(student)[0];
        let mut sent = vec![BTreeMap::<_, Vec<&SentFile>>::new(); members.len()];
        for (item, owners) in items.iter().zip(owners) {
            let senders: BTreeMap<usize, usize> = Vec::from_iter(owners.students())
                .into_iter()
                .rev()
                .map(|it| (first_member(it), it))
                .collect();
            // Brightspace's time may be one that cannot be read, so its folders are kept apart by name.
            let folder = (item.site_prefix(), item.receipt);
            for (party, sender) in senders {
                sent[party]
                    .entry((item.upload, item.stamp.time, folder, sender))
                    .or_default()
                    .push(item);
            }
        }
        let parties = sent.into_iter().enumerate().filter(|(at, _)| first_member(*at) == *at);
        let party = |(at, sent): (usize, BTreeMap<(_, _, _, usize), Vec<&'a SentFile>>)| {
            let attempt = |((.., sender), items): ((_, _, _, usize), Vec<&'a SentFile>)| {
                let arrival = self.arrival(&items, &members[sender], of_worksheet);
                SentAttempt { items, arrival, sender, rank: (0, 0) }
            };
            let mut attempts = Vec::from_iter(sent.into_iter().map(attempt));
            put_in_order(&mut attempts);
            Party { students: class.with_teammates(at), attempts }
        };
        parties.map(party).collect()
    }
}

/// Sorts by the first measure that all the attempts have, and else by the order of the uploads.
fn put_in_order(attempts: &mut [SentAttempt]) {
    type Measure = fn(&SentAttempt) -> Option<i64>;
    let measures: [Measure; 4] = [
        |it| Some(it.receipt()?.id.into()),
        |it| it.time(),
        |it| it.time_in_name(),
        |it| it.file_id(),
    ];
    let shared = |attempts: &[SentAttempt]| {
        measures.into_iter().find(|measure| attempts.iter().all(|it| measure(it).is_some()))
    };
    match shared(attempts) {
        Some(measure) => {
            attempts.iter_mut().for_each(|it| it.rank = (measure(it).unwrap_or(0), it.upload()));
        }
        None => {
            for of_upload in attempts.chunk_by_mut(|a, b| a.upload() == b.upload()) {
                let measure = shared(of_upload).unwrap_or(|_| None);
                for attempt in of_upload {
                    let within = measure(attempt).and_then(|it| it.try_into().ok());
                    attempt.rank = (attempt.upload() as i64, within.unwrap_or(0));
                }
            }
        }
    }
    attempts.sort_by_key(|attempt| attempt.rank);
}

/// If no name is Moodle's, the first upload is taken for its download, with the folders renamed.
pub(super) fn renamed_download(items: &[SentFile]) -> Option<usize> {
    (!items.iter().any(|item| item.is_from(Site::Moodle))).then_some(0)
}

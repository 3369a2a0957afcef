//! Decides whose submission is graded next.
//!
//! Students take turns, and each has one submission in progress. One that takes long gives up its
//! place between two cases, and waits for its student's next turn. Regrades go on only while no
//! new submission waits.

use std::collections::{HashMap, VecDeque};

/// A paused submission keeps its thread and its sandboxes, so their number is limited.
const MAX_PAUSED: usize = 40;

/// A student's new submissions, or else their regrades.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    pub student: String,
    pub is_regrade: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// With this many submissions before it.
    Waiting(usize),
    Running,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    NotStarted,
    Running,
    Paused,
}

#[derive(Default)]
struct LineState {
    /// The stage is that of the first.
    ids: VecDeque<u32>,
    stage: Stage,
}

#[derive(Debug, PartialEq)]
pub enum Turn {
    Start(Line, u32),
    Resume,
}

#[derive(Default)]
pub struct Queue {
    free_slots: usize,
    in_progress: usize,
    lines: HashMap<Line, LineState>,
    /// The lines that wait for a slot: those of new submissions, and those of regrades.
    turns: [VecDeque<Line>; 2],
}

impl Queue {
    pub fn new(slots: usize) -> Queue {
        Queue { free_slots: slots, ..Queue::default() }
    }

    /// Does nothing if it is already in one of its student's lines.
    pub fn add(&mut self, line: Line, id: u32) {
        let other = Line { is_regrade: !line.is_regrade, ..line.clone() };
        if [&line, &other].iter().filter_map(|it| self.lines.get(it)).any(|it| it.ids.contains(&id))
        {
            return;
        }
        let state = self.lines.entry(line.clone()).or_default();
        state.ids.push_back(id);
        if state.ids.len() == 1 {
            self.turns[usize::from(line.is_regrade)].push_back(line);
        }
    }

    /// Gives a free slot to the next line.
    pub fn next_turn(&mut self) -> Option<Turn> {
        (self.free_slots > 0).then_some(())?;
        let (level, at) = self.next_line(2)?;
        let line = self.turns[level].remove(at)?;
        let state = self.lines.get_mut(&line)?;
        self.free_slots -= 1;
        match std::mem::replace(&mut state.stage, Stage::Running) {
            Stage::Paused => Some(Turn::Resume),
            _ => {
                self.in_progress += 1;
                Some(Turn::Start(line, state.ids[0]))
            }
        }
    }

    /// The first line that could use a slot, in the first `levels` of `turns`.
    fn next_line(&self, levels: usize) -> Option<(usize, usize)> {
        // Regrades must leave room for new submissions to start.
        let paused = self.lines.values().filter(|state| state.stage == Stage::Paused).count();
        let can_run = |line: &Line| {
            let most = if line.is_regrade { MAX_PAUSED / 2 } else { MAX_PAUSED };
            self.lines[line].stage == Stage::Paused || paused < most
        };
        (0..levels).find_map(|level| Some((level, self.turns[level].iter().position(can_run)?)))
    }

    /// Pauses a running line if another should have its slot. Returns whether it did.
    pub fn give_way(&mut self, line: &Line, has_had_its_time: bool) -> bool {
        let levels = usize::from(line.is_regrade) + usize::from(has_had_its_time);
        let is_wanted = self.next_line(levels).is_some();
        if let Some(state) = self.lines.get_mut(line).filter(|_| is_wanted) {
            state.stage = Stage::Paused;
            self.free_slots += 1;
            self.turns[usize::from(line.is_regrade)].push_back(line.clone());
        }
        is_wanted
    }

    pub fn is_paused(&self, line: &Line) -> bool {
        self.lines.get(line).is_some_and(|state| state.stage == Stage::Paused)
    }

    pub fn finish(&mut self, line: &Line) {
        let Some(state) = self.lines.get_mut(line) else { return };
        state.ids.pop_front();
        state.stage = Stage::NotStarted;
        (self.free_slots, self.in_progress) = (self.free_slots + 1, self.in_progress - 1);
        match state.ids.is_empty() {
            true => drop(self.lines.remove(line)),
            false => self.turns[usize::from(line.is_regrade)].push_back(line.clone()),
        }
    }

    /// `None` unless it is a new submission that is not finished.
    pub fn place(&self, student: &str, id: u32) -> Option<Place> {
        let line = Line { student: student.to_owned(), is_regrade: false };
        let own = self.lines.get(&line)?;
        let round = own.ids.iter().position(|other| *other == id)?;
        if round == 0 && own.stage != Stage::NotStarted {
            return Some(Place::Running);
        }
        let own_turn = self.turns[0].iter().position(|other| *other == line);
        let ahead = self.turns[0].iter().enumerate().filter(|(_, other)| **other != line);
        let ahead = ahead.map(|(at, other)| {
            let is_first = own_turn.is_some_and(|own| at < own);
            self.lines[other].ids.len().min(round + usize::from(is_first))
        });
        Some(Place::Waiting(round + ahead.sum::<usize>()))
    }

    pub fn len(&self) -> usize {
        self.lines.values().map(|state| state.ids.len()).sum()
    }

    pub fn in_progress(&self) -> usize {
        self.in_progress
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(student: &str) -> Line {
        Line { student: student.to_owned(), is_regrade: false }
    }

    #[test]
    fn students_take_turns_in_the_order_that_their_places_say() {
        let mut queue = Queue::new(1);
        let sent = [("a", 1), ("a", 2), ("a", 3), ("b", 4), ("c", 5), ("b", 6), ("b", 4)];
        sent.iter().for_each(|(student, id)| queue.add(line(student), *id));
        let places = sent.map(|(student, id)| queue.place(student, id).unwrap());
        assert_eq!(places, [0, 3, 5, 1, 2, 4, 1].map(Place::Waiting));
        let mut order = Vec::new();
        while let Some(Turn::Start(line, id)) = queue.next_turn() {
            assert_eq!(
                (queue.next_turn(), queue.place(&line.student, id)),
                (None, Some(Place::Running))
            );
            order.push(id);
            queue.finish(&line);
        }
        assert_eq!((order, queue.len()), (vec![1, 4, 5, 2, 6, 3], 0));
    }

    #[test]
    fn a_long_submission_gives_way_and_a_regrade_does_so_at_once() {
        let mut queue = Queue::new(1);
        let regrade = Line { is_regrade: true, ..line("r") };
        queue.add(regrade.clone(), 1);
        queue.next_turn();
        assert!(!queue.give_way(&regrade, true));
        queue.add(line("a"), 2);
        assert!(queue.give_way(&regrade, false));
        assert_eq!(queue.next_turn(), Some(Turn::Start(line("a"), 2)));
        assert!(!queue.give_way(&line("a"), true));
        queue.add(line("b"), 3);
        assert!(!queue.give_way(&line("a"), false) && queue.give_way(&line("a"), true));
        assert_eq!(queue.next_turn(), Some(Turn::Start(line("b"), 3)));
        queue.finish(&line("b"));
        assert_eq!(queue.next_turn(), Some(Turn::Resume));
        assert!(!queue.is_paused(&line("a")) && queue.is_paused(&regrade));
    }

    #[test]
    fn only_so_many_submissions_are_paused() {
        let mut queue = Queue::new(1);
        (0..100).for_each(|id| queue.add(line(&id.to_string()), id));
        while let Some(Turn::Start(line, _)) = queue.next_turn() {
            queue.give_way(&line, true);
        }
        assert_eq!(queue.in_progress(), MAX_PAUSED);
    }
}

//! Takes items out of the lists in an input: halves of every list first, then ever smaller runs.

use super::list::{InputList, Repair};
use super::token_grid::TokenGrid;
use super::{CandidateResult, Shrinker, layout};

/// After this many invalid candidates and no valid one, the list is taken to be a wrong guess.
const MAX_INVALID: usize = 12;
/// In a list this short, any two items are tried together, as a pair of brackets must be.
const FEW_ITEMS: usize = 12;

impl<E> Shrinker<'_, E> {
    pub(super) fn remove_items(&mut self) -> Result<(), E> {
        'restart: loop {
            let grid = self.grid();
            let lists = layout::lists(&grid);
            let with_mendings =
                |list| InputList::repairs(list, &grid).into_iter().map(move |it| (list, it));
            let ways: Vec<(&InputList, Repair)> = lists.iter().flat_map(with_mendings).collect();
            let longest = lists.iter().map(|list| list.length).max().unwrap_or(0);
            for parts in (0..=longest.next_power_of_two().ilog2()).map(|power| 1 << power) {
                for (list, repair) in ways.iter().filter(|(list, _)| list.length * 2 > parts) {
                    if self.remove_runs(&grid, list, *repair, list.length.div_ceil(parts))? {
                        continue 'restart;
                    }
                }
            }
            for list in &lists {
                if self.remove_neighbours(&grid, list)?
                    || list.length <= FEW_ITEMS && self.remove_a_pair(&grid, list)?
                {
                    continue 'restart;
                }
            }
            return Ok(());
        }
    }

    /// Tries each run of this many items, and says whether any could go.
    fn remove_runs(
        &mut self,
        grid: &TokenGrid,
        list: &InputList,
        repair: Repair,
        run: usize,
    ) -> Result<bool, E> {
        let mut kept: Vec<usize> = (0..list.length).collect();
        let mut was_ever_valid = false;
        // From the end, since later items more often depend on earlier ones.
        for (tried, end) in (1..=list.length).rev().step_by(run).enumerate() {
            if tried >= MAX_INVALID && !was_ever_valid {
                break;
            }
            let fewer = [&kept[..end.saturating_sub(run)], &kept[end..]].concat();
            let reply = self.offer(&list.keep(grid, &fewer, repair))?;
            was_ever_valid |= reply != CandidateResult::Invalid;
            if reply == CandidateResult::Fails {
                kept = fewer;
            }
        }
        Ok(kept.len() < list.length)
    }

    /// Tries each item with the next, since two that cancel out may straddle the end of a run.
    fn remove_neighbours(&mut self, grid: &TokenGrid, list: &InputList) -> Result<bool, E> {
        let mut kept: Vec<usize> = (0..list.length).collect();
        let mut was_ever_valid = false;
        for (tried, first) in (0..list.length.saturating_sub(1)).rev().enumerate() {
            if tried >= MAX_INVALID && !was_ever_valid {
                break;
            }
            let Some(after) = kept.get(first + 2..) else { continue };
            let fewer = [&kept[..first], after].concat();
            let reply = self.offer(&list.keep(grid, &fewer, Repair::Nothing))?;
            was_ever_valid |= reply != CandidateResult::Invalid;
            if reply == CandidateResult::Fails {
                kept = fewer;
            }
        }
        Ok(kept.len() < list.length)
    }

    fn remove_a_pair(&mut self, grid: &TokenGrid, list: &InputList) -> Result<bool, E> {
        for pair in (0..list.length).flat_map(|b| (0..b).map(move |a| [a, b])) {
            let fewer: Vec<usize> = (0..list.length).filter(|item| !pair.contains(item)).collect();
            if self.offer(&list.keep(grid, &fewer, Repair::Nothing))? == CandidateResult::Fails {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

//! Finds the memory and the files that a program holds through its mappings.
//!
//! Shared memory stays allocated when its pages leave the resident count, or when only one page of
//! it is still mapped. So each piece counts with its full size for as long as any of it is mapped.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::sandbox::scratch::FILES_IN_MEMORY;

/// What the kernel calls a mapping of anonymous shared memory.
const ANONYMOUS: &str = "/dev/zero (deleted)";

/// One line of `/proc/PID/maps`.
pub struct Mapping<'a> {
    pub inode: u64,
    /// Where it ends within its file.
    extent: u64,
    name: &'a str,
}

impl Mapping<'_> {
    pub fn is_of_a_removed_file(&self) -> bool {
        self.name.ends_with(" (deleted)")
            && self.name != ANONYMOUS
            && !self.name.starts_with("/memfd:")
    }

    pub fn is_in_memory(&self) -> bool {
        Path::new(self.name).starts_with(FILES_IN_MEMORY)
    }
}

/// The mappings of things that have no name in any folder.
pub fn unnamed_mappings(maps: &str) -> impl Iterator<Item = Mapping<'_>> {
    maps.lines().filter(|line| line.ends_with(" (deleted)")).filter_map(|line| {
        let mut fields = line.splitn(6, ' ');
        let hex = |field: &str| u64::from_str_radix(field, 16).ok();
        let (start, end) = fields.next()?.split_once('-')?;
        let extent = hex(fields.nth(1)?)?.saturating_add(hex(end)? - hex(start)?);
        Some(Mapping {
            inode: fields.nth(1)?.parse().ok()?,
            extent,
            name: fields.next()?.trim_start(),
        })
    })
}

#[derive(Default)]
pub struct SharedMemory {
    /// The largest extent seen of each piece, by inode.
    sizes: HashMap<u64, u64>,
    /// Bytes that were asked for and never seen, each with the pieces that could be hiding them.
    unseen: Vec<(u64, HashSet<u64>)>,
    requested: u64,
}

impl SharedMemory {
    /// Takes a new look. `requested` is the total size that the program has asked for so far.
    pub fn update(&mut self, maps: &str, requested: u64) {
        let mut sizes: HashMap<u64, u64> = HashMap::new();
        for mapping in unnamed_mappings(maps).filter(|mapping| mapping.name == ANONYMOUS) {
            let known = self.sizes.get(&mapping.inode).copied().unwrap_or(0);
            let size = sizes.entry(mapping.inode).or_insert(known);
            *size = mapping.extent.max(*size);
        }
        let new: HashSet<u64> =
            sizes.keys().copied().filter(|inode| !self.sizes.contains_key(inode)).collect();
        let seen = new.iter().fold(0, |sum: u64, inode| sum.saturating_add(sizes[inode]));
        self.unseen.push(((requested - self.requested).saturating_sub(seen), new));
        self.unseen.retain(|(bytes, pieces)| {
            *bytes > 0 && pieces.iter().any(|inode| sizes.contains_key(inode))
        });
        (self.sizes, self.requested) = (sizes, requested);
    }

    /// Stands in for `update` when the list of mappings is too long to read.
    pub fn assume_all_is_held(&mut self, requested: u64) {
        *self = SharedMemory { sizes: HashMap::from([(0, requested)]), ..SharedMemory::default() };
    }

    /// The most that the pieces can hold.
    pub fn bytes(&self) -> u64 {
        let unseen = self.unseen.iter().map(|(bytes, _)| bytes);
        self.sizes.values().chain(unseen).fold(0, |sum, bytes| sum.saturating_add(*bytes))
    }
}

/// The sum of a figure's rises. Its falls are left out, because other processes cause them too.
#[derive(Default)]
pub struct Growth {
    latest: Option<u64>,
    sum: u64,
}

impl Growth {
    /// Returns the sum since the figure was `first`.
    pub fn add(&mut self, first: u64, now: u64) -> u64 {
        self.sum += now.saturating_sub(self.latest.replace(now).unwrap_or(first));
        self.sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(inode: u64, offset: u64, length: u64) -> String {
        format!("1000-{:x} rw-s {offset:08x} 00:01 {inode}     {ANONYMOUS}\n", 0x1000 + length)
    }

    #[test]
    fn a_piece_counts_in_full_until_none_of_it_is_mapped() {
        let mut shared = SharedMemory::default();
        let mut bytes_after = |maps: &str, requested| {
            shared.update(maps, requested);
            shared.bytes()
        };
        assert_eq!(bytes_after(&(line(1, 0, 100) + &line(1, 100, 800)), 900), 900);
        assert_eq!(bytes_after(&line(1, 0, 10), 900), 900);
        // The second piece was cut down before it was first seen.
        assert_eq!(bytes_after(&(line(1, 0, 10) + &line(2, 0, 10)), 1400), 1400);
        assert_eq!(bytes_after(&line(2, 0, 10), 1400), 500);
        // Pieces that came and went between two looks hold nothing.
        assert_eq!(bytes_after("", 9000), 0);
    }

    #[test]
    fn a_fall_does_not_hide_a_later_rise() {
        let mut growth = Growth::default();
        assert_eq!([110, 20, 50].map(|now| growth.add(100, now)), [10, 10, 40]);
    }
}

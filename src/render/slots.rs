//! A fixed number of places on the GPU, handed out by key. The one unused for longest is taken first.

use crate::terrain::Key;
use rustc_hash::FxHashMap;

struct Slot<T> {
    key: Key,
    last_used: u64,
    /// When the key was first given this place.
    born_s: f64,
    /// Changes whenever the contents do.
    version: u64,
    is_stale: bool,
    value: T,
}

/// A tile that can be drawn.
#[derive(Clone, Copy)]
pub struct Found {
    pub key: Key,
    pub number: usize,
    pub born_s: f64,
}

pub struct Slots<T> {
    capacity: usize,
    slots: Vec<Slot<T>>,
    numbers: FxHashMap<Key, usize>,
    round: u64,
    versions: u64,
    pub clock_s: f64,
    pub last_birth_s: f64,
}

impl<T> Slots<T> {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            slots: Vec::new(),
            numbers: FxHashMap::default(),
            round: 0,
            versions: 0,
            clock_s: 0.0,
            last_birth_s: 0.0,
        }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Starts a new view, in which these are not to be evicted.
    pub fn keep(&mut self, keys: impl IntoIterator<Item = Key>) {
        self.round += 1;
        for number in keys.into_iter().filter_map(|key| self.numbers.get(&key)) {
            self.slots[*number].last_used = self.round;
        }
    }

    pub fn get(&self, key: Key) -> Option<(usize, &T)> {
        self.numbers.get(&key).map(|&number| (number, &self.slots[number].value))
    }

    pub fn contains(&self, key: Key) -> bool {
        self.numbers.contains_key(&key)
    }

    pub fn get_mut(&mut self, key: Key) -> Option<(usize, &mut T)> {
        self.numbers.get(&key).map(|&number| (number, &mut self.slots[number].value))
    }

    pub fn version(&self, key: Key) -> Option<u64> {
        self.numbers.get(&key).map(|&number| self.slots[number].version)
    }

    /// A stale one is still drawn, until it is inserted again.
    pub fn mark_stale(&mut self, is_stale: impl Fn(Key) -> bool) {
        self.slots.iter_mut().for_each(|slot| slot.is_stale |= is_stale(slot.key));
    }

    pub fn is_fresh(&self, key: Key) -> bool {
        self.numbers.get(&key).is_some_and(|&number| !self.slots[number].is_stale)
    }

    /// Returns the key's place. The caller keeps no more keys than there are places.
    pub fn insert(&mut self, key: Key, value: T) -> usize {
        let born_s = self.numbers.get(&key).map_or(self.clock_s, |&number| self.slots[number].born_s);
        (self.versions, self.last_birth_s) = (self.versions + 1, self.last_birth_s.max(born_s));
        let slot = Slot { key, last_used: self.round, born_s, version: self.versions, is_stale: false, value };
        let full = self.slots.len() == self.capacity;
        let oldest = || (0..self.capacity).min_by_key(|&number| self.slots[number].last_used);
        let number = self.numbers.get(&key).copied().or_else(|| full.then(oldest)?).unwrap_or(self.slots.len());
        match self.slots.get_mut(number) {
            Some(place) => _ = self.numbers.remove(&std::mem::replace(place, slot).key),
            None => self.slots.push(slot),
        }
        self.numbers.insert(key, number);
        number
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.numbers.clear();
    }

    /// The tile to draw `node` from: `wanted` if it is here, else a child, else an ancestor up to `coarsest`.
    /// Those born after `born_by_s` are passed over.
    pub fn nearest(&self, node: Key, wanted: Key, coarsest: i32, born_by_s: f64) -> Option<Found> {
        let levels = [wanted.level, wanted.level - 1].into_iter().chain(wanted.level + 1..=coarsest);
        levels.map(|level| node.node_tile().ancestor(level)).find_map(|key| {
            let number = *self.numbers.get(&key)?;
            Some(Found { key, number, born_s: self.slots[number].born_s }).filter(|found| found.born_s <= born_by_s)
        })
    }
}

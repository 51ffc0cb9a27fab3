//! A fixed number of places on the GPU, handed out by key. The one unused for longest is taken first.

use crate::terrain::Key;
use rustc_hash::FxHashMap;

struct Slot<T> {
    key: Key,
    last_used: u64,
    value: T,
}

pub struct Slots<T> {
    capacity: usize,
    slots: Vec<Slot<T>>,
    numbers: FxHashMap<Key, usize>,
    round: u64,
}

impl<T> Slots<T> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, slots: Vec::new(), numbers: FxHashMap::default(), round: 0 }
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

    /// Returns the key's place. The caller keeps no more keys than there are places.
    pub fn insert(&mut self, key: Key, value: T) -> usize {
        let slot = Slot { key, last_used: self.round, value };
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
    pub fn nearest(&self, node: Key, wanted: Key, coarsest: i32) -> Option<(Key, usize, &T)> {
        let levels = [wanted.level, wanted.level - 1].into_iter().chain(wanted.level + 1..=coarsest);
        levels
            .map(|level| node.node_tile().ancestor(level))
            .find_map(|key| self.get(key).map(|(number, value)| (key, number, value)))
    }
}

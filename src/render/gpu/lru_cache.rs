//! Assigns a fixed number of slots on the GPU to tile keys, and evicts the least recently used.

use crate::terrain::TileKey;
use rustc_hash::FxHashMap;

struct Entry<T> {
    key: TileKey,
    last_used: u64,
    /// When the key first got this slot.
    inserted_s: f64,
    /// Changes whenever the contents do.
    version: u64,
    is_stale: bool,
    value: T,
}

/// A tile that is in the cache.
#[derive(Clone, Copy)]
pub struct Resident {
    pub key: TileKey,
    pub slot: usize,
    pub inserted_s: f64,
}

pub struct LruCache<T> {
    capacity: usize,
    /// By slot.
    entries: Vec<Entry<T>>,
    slots: FxHashMap<TileKey, usize>,
    /// Counts calls of `pin`.
    generation: u64,
    last_version: u64,
    /// The time that new entries are stamped with.
    pub clock_s: f64,
    pub last_inserted_s: f64,
}

impl<T> LruCache<T> {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            entries: Vec::new(),
            slots: FxHashMap::default(),
            generation: 0,
            last_version: 0,
            clock_s: 0.0,
            last_inserted_s: 0.0,
        }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Protects these keys, and any that are inserted later, from eviction until the next call.
    pub fn pin(&mut self, keys: impl IntoIterator<Item = TileKey>) {
        self.generation += 1;
        for slot in keys.into_iter().filter_map(|key| self.slots.get(&key)) {
            self.entries[*slot].last_used = self.generation;
        }
    }

    fn entry(&self, key: TileKey) -> Option<&Entry<T>> {
        self.slots.get(&key).map(|&slot| &self.entries[slot])
    }

    /// The key's slot and value.
    pub fn get(&self, key: TileKey) -> Option<(usize, &T)> {
        self.slots.get(&key).map(|&slot| (slot, &self.entries[slot].value))
    }

    pub fn get_mut(&mut self, key: TileKey) -> Option<(usize, &mut T)> {
        self.slots.get(&key).map(|&slot| (slot, &mut self.entries[slot].value))
    }

    pub fn contains(&self, key: TileKey) -> bool {
        self.slots.contains_key(&key)
    }

    pub fn version(&self, key: TileKey) -> Option<u64> {
        self.entry(key).map(|entry| entry.version)
    }

    pub fn version_in(&self, slot: usize) -> u64 {
        self.entries[slot].version
    }

    pub fn value_in(&self, slot: usize) -> &T {
        &self.entries[slot].value
    }

    /// Forgets the other keys, whose slots are then the first to be used again.
    pub fn retain(&mut self, is_kept: impl Fn(TileKey) -> bool) {
        for entry in self.entries.iter_mut().filter(|entry| !is_kept(entry.key)) {
            self.slots.remove(&entry.key);
            entry.last_used = 0;
        }
    }

    /// A stale entry is still drawn, until it is inserted again.
    pub fn mark_stale(&mut self, is_stale: impl Fn(TileKey) -> bool) {
        self.entries.iter_mut().for_each(|entry| entry.is_stale |= is_stale(entry.key));
    }

    /// As `mark_stale`, and may change each value.
    pub fn revise(&mut self, is_stale: impl Fn(TileKey, &mut T) -> bool) {
        self.entries.iter_mut().for_each(|entry| entry.is_stale |= is_stale(entry.key, &mut entry.value));
    }

    pub fn is_fresh(&self, key: TileKey) -> bool {
        self.entry(key).is_some_and(|entry| !entry.is_stale)
    }

    /// Returns the key's slot. The caller must not pin more keys than there are slots.
    pub fn insert(&mut self, key: TileKey, value: T) -> usize {
        let inserted_s = self.entry(key).map_or(self.clock_s, |entry| entry.inserted_s);
        self.last_version += 1;
        self.last_inserted_s = self.last_inserted_s.max(inserted_s);
        let entry =
            Entry { key, last_used: self.generation, inserted_s, version: self.last_version, is_stale: false, value };
        let is_full = self.entries.len() == self.capacity;
        let oldest = || (0..self.capacity).min_by_key(|&slot| self.entries[slot].last_used);
        let slot = self.slots.get(&key).copied().or_else(|| is_full.then(oldest)?).unwrap_or(self.entries.len());
        match self.entries.get_mut(slot) {
            Some(evicted) => {
                // A key that `retain` forgot may have another slot by now.
                let evicted = std::mem::replace(evicted, entry).key;
                if self.slots.get(&evicted) == Some(&slot) {
                    self.slots.remove(&evicted);
                }
            }
            None => self.entries.push(entry),
        }
        self.slots.insert(key, slot);
        slot
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.slots.clear();
    }

    /// The tile to draw `node` from: `wanted` if it is resident, else a child, else an ancestor up to the level
    /// `coarsest`. Tiles inserted after `inserted_by_s` are ignored.
    pub fn best_for(&self, node: TileKey, wanted: TileKey, coarsest: i32, inserted_by_s: f64) -> Option<Resident> {
        let levels = [wanted.level, wanted.level - 1].into_iter().chain(wanted.level + 1..=coarsest);
        levels.map(|level| node.node_tile().ancestor(level)).find_map(|key| {
            let slot = *self.slots.get(&key)?;
            let inserted_s = self.entries[slot].inserted_s;
            (inserted_s <= inserted_by_s).then_some(Resident { key, slot, inserted_s })
        })
    }
}

//! Tables that later modules make from a layer. Each is made on first use, and shared by all the rules that need it.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::Layer;
use crate::board::Direction;

/// The most tables of one layer. A rule that gets none does without.
const MOST_TABLES: usize = 128;

/// Tells the tables of one type apart: a bit for each direction, and a number.
type Key = (u64, usize);

pub(super) type Store = Mutex<FxHashMap<(TypeId, Key), Option<Arc<dyn Any + Send + Sync>>>>;

/// One rule's hold on a table, which not every board need have.
pub struct Derived<T> {
    key: Key,
    table: OnceLock<Option<Arc<T>>>,
}

impl<T: Any + Send + Sync> Derived<T> {
    /// The table must follow from its type, the layer, the set of directions and the number.
    pub fn new(directions: &[Direction], number: usize) -> Self {
        let directions = directions.iter().fold(0, |set, &direction| set | 1 << direction as u64);
        Self { key: (directions, number), table: OnceLock::new() }
    }

    /// A hold on no table.
    pub fn never() -> Self {
        Self { key: (0, 0), table: OnceLock::from(None) }
    }

    /// Always ask with the same layer.
    #[inline(always)]
    pub fn get(&self, layer: &Layer, make: impl FnOnce(&Layer) -> Option<T>) -> Option<&T> {
        let look_up = || {
            let mut store = layer.derived.lock().unwrap_or_else(PoisonError::into_inner);
            let key = (TypeId::of::<T>(), self.key);
            if store.len() < MOST_TABLES {
                store.entry(key).or_insert_with(|| make(layer).map(|table| Arc::new(table) as _));
            }
            store.get(&key)?.clone()?.downcast().ok()
        };
        self.table.get_or_init(look_up).as_deref()
    }
}

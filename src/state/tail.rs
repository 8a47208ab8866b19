//! Buffers for the words of a large set of sites. Each thread recycles its own, so that play allocates nothing.

use std::cell::Cell;
use std::mem::ManuallyDrop;

/// The words, and while the buffer is spare, the next spare one.
#[derive(Default)]
pub(super) struct Tail(pub Vec<u64>, Option<Box<Tail>>);

/// Frees the spare buffers when the thread ends. The list itself has no destructor, which would slow every use.
struct Sweeper;

impl Drop for Sweeper {
    fn drop(&mut self) {
        while take_spare().is_some() {}
    }
}

thread_local! {
    static SPARE: Cell<ManuallyDrop<Option<Box<Tail>>>> = const { Cell::new(ManuallyDrop::new(None)) };
    static SWEEPER: Sweeper = const { Sweeper };
}

#[inline(always)]
fn swap_spares(spares: Option<Box<Tail>>) -> Option<Box<Tail>> {
    ManuallyDrop::into_inner(SPARE.with(|spare| spare.replace(ManuallyDrop::new(spares))))
}

#[inline(always)]
fn take_spare() -> Option<Box<Tail>> {
    let mut tail = swap_spares(None)?;
    std::mem::forget(swap_spares(tail.1.take()));
    Some(tail)
}

#[cold]
fn allocate() -> Box<Tail> {
    // This fails only while the thread is ending.
    let _ = SWEEPER.try_with(|_| ());
    Box::default()
}

#[inline(never)]
pub(super) fn new_tail(words: &[u64]) -> Box<Tail> {
    let mut tail = take_spare().unwrap_or_else(allocate);
    match (tail.0.as_mut_slice(), words) {
        ([ours], [theirs]) => *ours = *theirs,
        _ => words.clone_into(&mut tail.0),
    }
    tail
}

#[inline(never)]
pub(super) fn recycle(mut tail: Box<Tail>) {
    std::mem::forget(std::mem::replace(&mut tail.1, swap_spares(None)));
    std::mem::forget(swap_spares(Some(tail)));
}

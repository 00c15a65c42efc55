//! Wrong lists, sets, maps and iterators.

use crate::abilities::MayCompare;
use crate::scalars::MAX_LENGTH;
use crate::values::{filler, shape, Operator, Operator::*, Visit};
use crate::{busy, Varier};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::mem::take;

/// A survey reads this many items of a list.
const ITEMS_SURVEYED: usize = 8;

impl<T> Visit for [T] {
    fn accept(&mut self, varier: &mut Varier) {
        varier.note("list");
        let size = self.len();
        if varier.operator == Reversed && size > 1 {
            // A reversal counts only if it is sure to show.
            if (0..size / 2).any(|index| T::same(&self[index], &self[size - 1 - index]) != Some(true)) {
                self.reverse();
                varier.changes += 1;
            }
            return;
        }
        let most = if varier.operator == Survey { ITEMS_SURVEYED } else { MAX_LENGTH };
        for item in self.iter_mut().take(most) {
            varier.part(item);
        }
    }
}

shape!([T, const SIZE: usize] [T; SIZE], |value, varier| varier.visit(&mut value[..]));

shape!([T] Vec<T>, |value, varier| {
    let size = value.len();
    match varier.operator {
        Empty if size > 0 => value.clear(),
        Shorter if size > 1 => value.truncate(1),
        _ => varier.visit(&mut value[..]),
    }
    let grows = (varier.operator == Longer && size < MAX_LENGTH) || (varier.operator == Wrong && size == 0);
    if grows || (varier.operator == Survey && size == 0) {
        match filler(value.first()) {
            Some(extra) if grows => value.push(extra),
            Some(_) => {}
            None => varier.note("opaque"),
        }
    }
    varier.changes += (value.len() != size) as u32;
});

/// Varies a collection as a list. A survey leaves it alone, since rebuilding it may change its order.
macro_rules! rebuilt {
    ($([$($generics:tt)*] $kind:ty, ordered: $ordered:literal;)*) => {$(
        shape!([$($generics)*] $kind, |value, varier| {
            varier.note("list");
            if varier.operator != Survey && ($ordered || varier.operator != Reversed) {
                let mut items: Vec<_> = take(value).into_iter().collect();
                varier.visit(&mut items);
                *value = items.into_iter().collect();
            }
        });
    )*};
}

rebuilt! {
    [T] VecDeque<T>, ordered: true;
    [T] LinkedList<T>, ordered: true;
    [T: Ord] BinaryHeap<T>, ordered: false;
    [T: Ord] BTreeSet<T>, ordered: false;
    [T: Hash + Eq, S: BuildHasher + Default] HashSet<T, S>, ordered: false;
}

/// Keys stay as they are, but under `Longer`, so that what looks one up does not crash.
macro_rules! maps {
    ($([$($generics:tt)*] $kind:ty;)*) => {$(
        shape!([$($generics)*] $kind, |value, varier| {
            varier.note("list");
            if matches!(varier.operator, Empty | Shorter | Longer) || (varier.operator == Wrong && value.is_empty()) {
                let mut entries: Vec<_> = take(value).into_iter().collect();
                varier.visit(&mut entries);
                *value = entries.into_iter().collect();
            } else {
                let most = if varier.operator == Survey { ITEMS_SURVEYED } else { MAX_LENGTH };
                for item in value.values_mut().take(most) {
                    varier.part(item);
                }
            }
        });
    )*};
}

maps! {
    [K: Ord, V] BTreeMap<K, V>;
    [K: Hash + Eq, V, S: BuildHasher + Default] HashMap<K, V, S>;
}

/// Stands in for an `impl Iterator` result, whose items do not exist yet when the function returns.
pub struct Items<I> {
    real: I,
    operator: Option<Operator>,
    given: usize,
}

impl<I> Items<I> {
    pub fn of(body: impl FnOnce() -> I) -> Self {
        Items { real: body(), operator: None, given: 0 }
    }
}

shape!([I] Items<I>, |value, varier| {
    // Whether the items will really differ is not known.
    varier.note("opaque");
    varier.note("list");
    if matches!(varier.operator, Wrong | Shorter | Empty) {
        varier.put(&mut value.operator, Some(Some(varier.operator)));
    }
});

impl<I: Iterator> Iterator for Items<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.given += 1;
        match self.operator {
            None => self.real.next(),
            Some(Shorter) if self.given == 1 => self.real.next(),
            Some(Wrong) => match self.real.next() {
                None if self.given == 1 => busy(|| filler(None)),
                None => None,
                Some(mut item) => {
                    busy(|| Varier::new(Wrong, 0).part(&mut item));
                    Some(item)
                }
            },
            _ => None,
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.operator.is_none() {
            self.real.size_hint()
        } else {
            (0, None)
        }
    }
}

//! Turns a real result into a wrong one of the same shape, in place.

use crate::abilities::{blank, foreign, MayClone, MayDefault};
use std::borrow::{Borrow, Cow};
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::ops::Range;
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};
use std::{cmp, fmt};

const MAX_DEPTH: u32 = 24;
const MAX_VALUES: u32 = 5000;
/// An iterator must still end, so `None` becomes something only this many times.
const MAX_INVENTIONS: u32 = 100;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    /// Changes nothing, and notes what a value is made of.
    Survey,
    Wrong,
    Longer,
    Shorter,
    Reversed,
    Empty,
    Negative,
    Filled,
    Switch,
    Swallow,
    Reword,
    Fail,
    Garble,
    Skip,
    Direct,
    Once,
    Alternate,
}

use Operator::*;

impl Operator {
    pub(crate) fn named(name: &str) -> Operator {
        match name {
            "longer" => Longer,
            "shorter" => Shorter,
            "reversed" => Reversed,
            "empty" => Empty,
            "negative" => Negative,
            "filled" => Filled,
            "switch" => Switch,
            "swallow" => Swallow,
            "reword" => Reword,
            "fail" => Fail,
            "garble" => Garble,
            "skip" => Skip,
            "direct" => Direct,
            "once" => Once,
            "alternate" => Alternate,
            _ => Wrong,
        }
    }
}

/// A type whose insides are known. The instrumenter implements it for the project's structs and enums.
pub trait Shape: Sized {
    const VARIANTS: usize = 1;
    /// Visits the parts, and says which variant this is.
    fn parts(&mut self, varier: &mut Varier) -> usize;
    fn make(_variant: usize) -> Option<Self> {
        None
    }
}

pub struct Varier {
    pub(crate) operator: Operator,
    pub(crate) traits: Vec<&'static str>,
    pub(crate) changes: u32,
    /// How many structs, enums and lists lie around the current value.
    pub(crate) depth: u32,
    visited: u32,
    earlier_mutations: u32,
}

impl Varier {
    pub(crate) fn new(operator: Operator, earlier_mutations: u32) -> Varier {
        Varier { operator, traits: Vec::new(), changes: 0, depth: 0, visited: 0, earlier_mutations }
    }

    pub(crate) fn note(&mut self, name: &'static str) {
        if !self.traits.contains(&name) {
            self.traits.push(name);
        }
    }

    /// Puts `wrong` in the place of the value, if there is one.
    pub(crate) fn put<T>(&mut self, place: &mut T, wrong: Option<T>) {
        if let Some(wrong) = wrong {
            *place = wrong;
            self.changes += 1;
        }
    }

    fn admits(&mut self) -> bool {
        self.visited += 1;
        let within = self.depth < MAX_DEPTH && self.visited < MAX_VALUES;
        if !within {
            self.note("opaque");
        }
        within
    }

    /// Visits what only wraps a value.
    pub(crate) fn visit<T: ?Sized>(&mut self, value: &mut T) {
        if self.admits() {
            value.accept(self);
        }
    }

    /// Visits a field or an item.
    pub fn part<T: ?Sized>(&mut self, value: &mut T) {
        self.depth += 1;
        self.visit(value);
        self.depth -= 1;
    }

    /// Varies a copy, and gives it if it changed.
    fn copied<T>(&mut self, copy: Option<T>) -> Option<T> {
        let before = self.changes;
        let Some(mut copy) = copy else {
            self.note("opaque");
            return None;
        };
        self.visit(&mut copy);
        (self.changes > before).then_some(copy)
    }
}

pub(crate) trait Visit {
    fn accept(&mut self, varier: &mut Varier);
}

impl<T: ?Sized> Visit for T {
    default fn accept(&mut self, varier: &mut Varier) {
        varier.note("opaque");
    }
}

impl<T> Visit for T {
    default fn accept(&mut self, varier: &mut Varier) {
        varier.note("opaque");
        if varier.operator == Survey && foreign::<T>().is_some() {
            varier.note("other");
        } else if varier.operator == Wrong {
            varier.put(self, foreign());
        } else if varier.operator == Empty && varier.depth == 0 {
            varier.put(self, T::by_default());
        }
    }
}

impl<T: Shape> Visit for T {
    fn accept(&mut self, varier: &mut Varier) {
        let before = varier.changes;
        let own = self.parts(varier);
        if T::VARIANTS > 1 {
            varier.note("variant");
            if varier.changes == before && matches!(varier.operator, Switch | Wrong)
                || varier.operator == Switch && varier.depth == 0
            {
                for step in 1..T::VARIANTS {
                    if let Some(other) = T::make((own + step) % T::VARIANTS) {
                        return varier.put(self, Some(other));
                    }
                }
            }
        }
    }
}

/// Implements `Shape` for a type of one variant. With `inline`, only the types that a project returns are compiled.
macro_rules! shape {
    ([$($generics:tt)*] $kind:ty, |$value:ident, $varier:ident| $parts:expr $(, $make:expr)?) => {
        impl<$($generics)*> $crate::Shape for $kind {
            #[inline]
            fn parts(&mut self, $varier: &mut $crate::Varier) -> usize {
                let $value = self;
                $parts;
                0
            }
            $(fn make(_: usize) -> Option<Self> { Some($make) })?
        }
    };
}
pub(crate) use shape;

shape!([](), |_unit, _varier| ());
shape!([] fmt::Error, |_unit, _varier| ());
shape!([T: ?Sized] PhantomData<T>, |_unit, _varier| ());
shape!([T: ?Sized] &mut T, |value, varier| {
    // The caller may only write to the place, and no other place can be given.
    varier.note("opaque");
    varier.visit(&mut **value)
});
shape!([T: ?Sized] Box<T>, |value, varier| varier.visit(&mut **value), T::boxed()?);
shape!([T] Cell<T>, |value, varier| varier.visit(value.get_mut()), Cell::new(blank()?));
shape!([T] RefCell<T>, |value, varier| varier.visit(value.get_mut()), RefCell::new(blank()?));
shape!([T] Mutex<T>, |value, varier| value.get_mut().map(|inner| varier.visit(inner)).ok(), Mutex::new(blank()?));
shape!([T] RwLock<T>, |value, varier| value.get_mut().map(|inner| varier.visit(inner)).ok(), RwLock::new(blank()?));
shape!([T] Range<T>, |value, varier| (varier.part(&mut value.start), varier.part(&mut value.end)));

trait MayBox {
    fn boxed() -> Option<Box<Self>>;
}

impl<T: ?Sized> MayBox for T {
    default fn boxed() -> Option<Box<T>> {
        None
    }
}

impl<T> MayBox for T {
    fn boxed() -> Option<Box<T>> {
        blank().map(Box::new)
    }
}

macro_rules! shared {
    ($($pointer:ident)*) => {$(
        shape!([T: ?Sized] $pointer<T>, |value, varier| match $pointer::get_mut(value) {
            Some(inner) => varier.visit(inner),
            None => varier.note("opaque"),
        }, $pointer::from(T::boxed()?));
    )*};
}
shared!(Rc Arc);

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        shape!([$($part),*] ($($part,)*), |value, varier| { $(varier.visit(&mut value.$index);)* }, ($(blank::<$part>()?,)*));
    )*};
}
tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));

/// What a reference leads to is not ours to change, so a wrong copy is made and never freed.
trait Lend {
    fn lend_wrong(&self, varier: &mut Varier) -> Option<*const Self>;
    fn lend_blank() -> Option<*const Self>;
}

impl<T: ?Sized> Lend for T {
    default fn lend_wrong(&self, varier: &mut Varier) -> Option<*const T> {
        varier.note("opaque");
        None
    }
    default fn lend_blank() -> Option<*const T> {
        Some(Box::into_raw(T::boxed()?))
    }
}

impl<T: ?Sized + ToOwned> Lend for T {
    fn lend_wrong(&self, varier: &mut Varier) -> Option<*const T> {
        Some(Borrow::<T>::borrow(&*Box::leak(Box::new(varier.copied(Some(self.to_owned()))?))))
    }
    fn lend_blank() -> Option<*const T> {
        Some(Borrow::<T>::borrow(&*Box::leak(Box::new(blank::<T::Owned>()?))))
    }
}

// SAFETY: both pointers lead to leaked values.
shape!([T: ?Sized] &T, |value, varier| if let Some(wrong) = T::lend_wrong(*value, varier) {
    *value = unsafe { &*wrong };
}, unsafe { &*T::lend_blank()? });

shape!([T: ?Sized + ToOwned] Cow<'_, T>, |value, varier| match value {
    Cow::Owned(owned) => varier.visit(owned),
    Cow::Borrowed(borrowed) => varier.visit(borrowed),
}, Cow::Owned(blank()?));

/// A value that is not empty, for a place that had none.
pub(crate) fn filler<T>(model: Option<&T>) -> Option<T> {
    if let Some(twin) = model.and_then(T::twin) {
        return Some(twin);
    }
    let mut made = blank()?;
    Varier::new(Wrong, MAX_INVENTIONS).visit(&mut made);
    Some(made)
}

shape!([T] Option<T>, |value, varier| {
    let outermost = varier.depth == 0;
    varier.note(if outermost { "other" } else { "gap" });
    let fills = varier.operator == if outermost { Wrong } else { Filled };
    match value {
        Some(_) if varier.operator == Empty => varier.put(value, Some(None)),
        Some(inner) => varier.visit(inner),
        None if fills && varier.earlier_mutations < MAX_INVENTIONS => varier.put(value, filler(None).map(Some)),
        None if varier.operator == Survey && outermost && blank::<T>().is_none() => varier.note("opaque"),
        None => {}
    }
});

shape!([T, E] Result<T, E>, |value, varier| match value {
    Ok(_) if varier.operator == Fail => varier.put(value, blank().map(Err)),
    Ok(inner) => {
        varier.note("success");
        varier.visit(inner)
    }
    Err(_) if varier.operator == Swallow => varier.put(value, blank().map(Ok)),
    Err(error) => {
        varier.note("error");
        if varier.operator == Survey && blank::<T>().is_none() {
            varier.note("opaque");
        }
        // What the error is made of says nothing of the function's value.
        let mut inner = Varier::new(if varier.operator == Reword { Wrong } else { varier.operator }, 0);
        if varier.operator != Wrong {
            inner.visit(error);
        }
        varier.changes += inner.changes;
        if inner.traits.contains(&"variant") {
            varier.note("kinds");
        }
    }
}, Ok(blank()?));

impl Shape for cmp::Ordering {
    const VARIANTS: usize = 3;
    fn parts(&mut self, _: &mut Varier) -> usize {
        (*self as isize + 1) as usize
    }
    fn make(variant: usize) -> Option<Self> {
        Some(variant.cmp(&1))
    }
}

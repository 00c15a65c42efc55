//! What can be done with a value of any type, if the type happens to allow it.

use crate::scalars::WORD;
use crate::Shape;
use std::cell::Cell;
use std::fmt::{self, Debug, Write};
use std::io;

const MAX_PREVIEW: usize = 60;
/// A type may hold itself, so making one up has to stop somewhere.
const MAX_NESTING: u32 = 6;
const MAX_TRIES: u32 = 2000;

thread_local! {
    static EFFORT: Cell<(u32, u32)> = const { Cell::new((0, 0)) };
}

/// Declares a function that gives `None` unless the type meets the bound.
macro_rules! ability {
    ($name:ident, $bound:path, fn $method:ident($($parameter:ident: $kind:ty),*) -> $result:ty $body:block) => {
        pub(crate) trait $name: Sized {
            fn $method($($parameter: $kind),*) -> Option<$result>;
        }
        impl<T> $name for T {
            default fn $method($(_: $kind),*) -> Option<$result> { None }
        }
        impl<T: $bound> $name for T {
            fn $method($($parameter: $kind),*) -> Option<$result> $body
        }
    };
}

ability!(
    MayDefault,
    Default,
    fn by_default() -> Self {
        Some(T::default())
    }
);
ability!(
    MayClone,
    Clone,
    fn twin(value: &Self) -> Self {
        Some(value.clone())
    }
);
ability!(
    MayCompare,
    PartialEq,
    fn same(one: &Self, other: &Self) -> bool {
        Some(one == other)
    }
);
ability!(
    MayBeText,
    From<String>,
    fn from_word() -> Self {
        Some(T::from(WORD.to_owned()))
    }
);
ability!(
    MayBeError,
    From<io::Error>,
    fn from_error() -> Self {
        Some(T::from(io::Error::new(io::ErrorKind::Other, WORD)))
    }
);
ability!(
    MayBeShaped,
    Shape,
    fn by_shape() -> Self {
        for variant in 0..T::VARIANTS {
            if let Some(made) = T::make(variant) {
                return Some(made);
            }
        }
        None
    }
);
ability!(
    MayDebug,
    Debug,
    fn sketch(value: &Self) -> String {
        Some(shortened(value))
    }
);

struct Short(String);

impl Write for Short {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for letter in text.chars() {
            if self.0.len() >= MAX_PREVIEW {
                return Err(fmt::Error);
            }
            self.0.push(if letter == '`' {
                '\''
            } else if letter.is_control() {
                ' '
            } else {
                letter
            });
        }
        Ok(())
    }
}

fn shortened(value: &dyn Debug) -> String {
    let mut short = Short(String::new());
    let ending = if write!(short, "{value:?}").is_err() { "…" } else { "" };
    format!("`{}{ending}`", short.0)
}

pub(crate) fn preview<T>(value: &T) -> Option<String> {
    T::sketch(value)
}

fn descend() -> bool {
    let (nesting, tries) = EFFORT.with(Cell::get);
    let tries = if nesting == 0 { 0 } else { tries + 1 };
    EFFORT.with(|effort| effort.set((nesting + 1, tries)));
    nesting < MAX_NESTING && tries < MAX_TRIES
}

fn ascend() {
    EFFORT.with(|effort| effort.set((effort.get().0 - 1, effort.get().1)));
}

/// Any value of the type: empty, zero, or a success.
pub fn blank<T>() -> Option<T> {
    let mut made = T::by_default();
    if made.is_none() {
        made = if descend() { T::by_shape() } else { None };
        ascend();
    }
    match made {
        None => foreign(),
        made => made,
    }
}

/// A value of a type that we know nothing of, but that can be made from an error or from text.
pub(crate) fn foreign<T>() -> Option<T> {
    match T::from_error() {
        None => T::from_word(),
        made => made,
    }
}

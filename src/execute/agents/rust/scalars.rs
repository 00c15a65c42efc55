//! Wrong numbers, flags and text. Only `Empty` makes anything zero or empty.

use crate::values::{shape, Operator, Operator::*, Varier};
use std::ffi::OsString;
use std::num::{NonZeroU16, NonZeroU32, NonZeroU64, NonZeroU8, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

pub(crate) const WORD: &str = "crucible";
/// A mutant in a loop must not grow a value without end.
pub(crate) const MAX_LENGTH: usize = 10_000;

/// Implements `Shape` from a wrong value for each operator.
macro_rules! scalar {
    ($($kind:ty)*, $name:literal, |$real:ident, $operator:ident| $wrong:expr) => {$(
        shape!([] $kind, |value, varier| {
            varier.note($name);
            let ($real, $operator) = (&*value, varier.operator);
            let wrong: Option<$kind> = if $operator == Survey { None } else { $wrong };
            let wrong = wrong.filter(|wrong| wrong != $real);
            varier.put(value, wrong)
        });
    )*};
}

scalar!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize, "number", |real, operator| match operator {
    Wrong if *real < 1 && *real != 0 => real.checked_sub(1).or_else(|| real.checked_add(1)),
    Wrong => real.checked_add(1).or_else(|| real.checked_sub(1)),
    Longer => Some(if *real == 0 { 100 } else { real.saturating_mul(100) }),
    Shorter => (*real > 1).then_some(1),
    // Never -1, which as a process id means every process.
    Negative if *real < 1 && *real != 0 => real.checked_neg(),
    Negative => real.checked_add(2).and_then(|further| further.checked_neg()),
    Empty => Some(0),
    _ => None,
});

scalar!(f32 f64, "number", |real, operator| match operator {
    Wrong => Some(if real.abs() < 1e6 { real + real.signum() } else { 1.0 }),
    Longer => Some(if *real == 0.0 { 1000.0 } else { real * 1000.0 }),
    Shorter if !real.is_nan() => Some(real / 1000.0),
    Negative => Some(-real - real.signum()),
    Empty => Some(0.0),
    _ => None,
});

scalar!(NonZeroU8 NonZeroU16 NonZeroU32 NonZeroU64 NonZeroUsize, "other", |real, operator| {
    real.checked_add(1).filter(|_| operator == Wrong)
});

scalar!(bool, "flag", |real, operator| (operator == Wrong).then_some(!real));
scalar!(char, "other", |real, operator| (operator == Wrong).then_some(if *real == 'x' { 'Y' } else { 'x' }));
// Older compilers cannot compare two of these.
shape!([] ExitCode, |value, varier| {
    varier.note("other");
    let succeeded = format!("{value:?}") == format!("{:?}", ExitCode::SUCCESS);
    varier.put(value, (varier.operator == Wrong).then_some(ExitCode::from(succeeded as u8)))
}, ExitCode::SUCCESS);
shape!([] String, |value, varier| vary_text(value, varier));
shape!([] PathBuf, |value, varier| vary_text(value, varier));
shape!([] OsString, |value, varier| vary_text(value, varier));

scalar!(Duration, "number", |real, operator| match operator {
    Wrong => real.checked_add(Duration::from_millis(1001)),
    Longer => real.checked_mul(100),
    Shorter => Some(*real / 1000),
    Empty => Some(Duration::ZERO),
    _ => None,
});

scalar!(SystemTime, "number", |real, operator| match operator {
    Wrong => real.checked_add(Duration::from_secs(90_061)),
    Shorter => real.checked_sub(Duration::from_secs(90_061)),
    _ => None,
});

/// Whether text, as a path, could lead out of the working folder.
fn is_rooted(text: &str) -> bool {
    text.starts_with(['/', '\\', '.', '~']) || text.as_bytes().get(1) == Some(&b':')
}

fn vary_text<Text: AsRef<Path> + From<String>>(value: &mut Text, varier: &mut Varier) {
    varier.note("text");
    if value.as_ref().is_absolute() {
        varier.note("path");
    }
    let real = value.as_ref().to_string_lossy();
    let wrong = wrong_text(&real, varier.operator).filter(|wrong| *wrong != real);
    varier.put(value, wrong.map(Text::from));
}

#[inline]
fn wrong_text(text: &str, operator: Operator) -> Option<String> {
    let wrong = match operator {
        Wrong => (if text == WORD { "mutant" } else { WORD }).to_owned(),
        Longer if text.len() < MAX_LENGTH => format!("X{text}{text} {WORD}"),
        Shorter => text.chars().take(1).collect(),
        Reversed => text.chars().rev().collect(),
        Empty if !is_rooted(text) => String::new(),
        _ => return None,
    };
    // A test may remove the folder that it is given, which must never become `/`.
    (!is_rooted(&wrong)).then_some(wrong)
}

//! Compiled into a copy of the project. It records which functions a test reaches, or breaks one.
//!
//! Specialization lets one generic function take any result, and do more where it knows the type.
#![feature(specialization)]
#![allow(incomplete_features)]

mod abilities;
mod collections;
mod scalars;
mod values;

use std::any::Any;
use std::cell::Cell;
use std::fs::{File, OpenOptions};
use std::future::{poll_fn, Future};
use std::io::Write;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::{env, fmt, thread};

pub use abilities::blank;
use abilities::preview;
pub use collections::Items;
pub use std::option::Option::{self as Maybe, None as Nothing, Some as Just};
use values::Operator;
pub use values::{Shape, Varier};

/// How many results of one function are looked at, for each kind of caller.
const SURVEYS: u32 = 100;
/// Counters are shared by functions whose ids are this far apart.
const COUNTERS: usize = 1 << 20;
/// In the orders and the journal, the ids of marks and edits follow those of functions.
const FIRST_MARK: usize = 1_000_000_000;

struct Orders {
    journal: File,
    /// None while observing.
    mutant: Option<(usize, Operator)>,
    /// Calls are recorded, but results are not looked at.
    traces: bool,
}

static ORDERS: OnceLock<Option<Orders>> = OnceLock::new();
/// Those of calls, then those of marks. As an array of atomics, it would take the compiler longer than all the rest.
static mut COUNTS: [u32; 2 * COUNTERS] = [0; 2 * COUNTERS];
static REPORTS: AtomicU32 = AtomicU32::new(0);
static TRAITS: Mutex<Vec<Vec<&'static str>>> = Mutex::new(Vec::new());

thread_local! {
    /// How many watched functions are running on this thread.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    /// The probe itself is running the project's `Clone`, `Debug` or `Default`, or is allocating.
    static BUSY: Cell<bool> = const { Cell::new(false) };
}

fn counter(index: usize) -> &'static AtomicU32 {
    // SAFETY: the two types have one layout, and the array is reached in no other way.
    unsafe { &*std::ptr::addr_of_mut!(COUNTS[index]).cast() }
}

fn busy<T>(work: impl FnOnce() -> T) -> T {
    let before = BUSY.with(|busy| busy.replace(true));
    let result = work();
    BUSY.with(|busy| busy.set(before));
    result
}

fn read_orders() -> Option<Orders> {
    let orders = env::var("CRUCIBLE_ORDERS").ok()?;
    let journal = OpenOptions::new().append(true).open(env::var_os("CRUCIBLE_JOURNAL")?).ok()?;
    let mutant = orders.split_once(' ').and_then(|(id, name)| Some((id.parse().ok()?, Operator::named(name))));
    Some(Orders { journal, mutant, traces: orders == "trace" })
}

fn write(line: &str) {
    #[cfg(unix)]
    let parent = std::os::unix::process::parent_id().to_string();
    #[cfg(not(unix))]
    let parent = "";
    if let Some(Some(orders)) = ORDERS.get() {
        let _ = (&orders.journal).write_all(format!("{parent}\t{line}\n").as_bytes());
    }
}

fn is_unreported() -> bool {
    REPORTS.load(Relaxed) == 0
}

fn report(change: &str) {
    if REPORTS.fetch_add(1, Relaxed) == 0 {
        busy(|| write(change));
    }
}

/// One call that is watched or broken.
struct Call {
    id: usize,
    inside: bool,
    /// None for a call that only counts towards the depth.
    operator: Option<Operator>,
}

/// Marks the stretch in which a function's body runs.
struct Frame<'a>(&'a Call);

impl Drop for Frame<'_> {
    fn drop(&mut self) {
        DEPTH.with(|depth| depth.set(depth.get() - 1));
        if thread::panicking() && self.0.operator == Some(Operator::Survey) {
            self.0.note(&["panic"]);
        }
    }
}

impl Call {
    fn begin(id: usize) -> Option<Call> {
        let orders = match ORDERS.get() {
            Some(orders) => orders,
            None if BUSY.with(Cell::get) => return None,
            None => busy(|| ORDERS.get_or_init(read_orders)),
        };
        let operator = match orders {
            Some(Orders { mutant: None, .. }) => Operator::Survey,
            Some(Orders { mutant: Some((chosen, operator)), .. }) if *chosen == id => *operator,
            Some(Orders { mutant: Some((_, Operator::Direct)), .. }) => {
                return Some(Call { id, inside: true, operator: None })
            }
            _ => return None,
        };
        let inside = DEPTH.with(Cell::get) > 0;
        // Only the outermost call of a recursion is broken, since two wrongs may cancel out.
        if BUSY.with(Cell::get) || (inside && operator != Operator::Survey) {
            return None;
        }
        let earlier = counter((2 * id + inside as usize) % COUNTERS).fetch_add(1, Relaxed);
        let operator = match operator {
            Operator::Survey => (earlier < SURVEYS).then_some(operator),
            Operator::Direct => Some(Operator::Wrong),
            Operator::Once => (earlier == 0).then_some(Operator::Wrong),
            Operator::Alternate => (earlier % 2 == 1).then_some(Operator::Wrong),
            _ => Some(operator),
        };
        let call = Call { id, inside, operator };
        if operator == Some(Operator::Survey) {
            // Now, since the function may never return. The calls after the last survey go unseen, and may fail.
            call.note(&[if earlier == 0 {
                ""
            } else if earlier + 1 < SURVEYS {
                "again"
            } else {
                "more"
            }]);
        }
        Some(call)
    }

    fn frame(&self) -> Frame<'_> {
        DEPTH.with(|depth| depth.set(depth.get() + 1));
        Frame(self)
    }

    fn note(&self, traits: &[&'static str]) {
        busy(|| {
            let mut all = TRAITS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            let index = 2 * self.id + self.inside as usize;
            while all.len() <= index {
                all.push(Vec::new());
            }
            let known = &mut all[index];
            let fresh: Vec<_> = traits.iter().copied().filter(|name| !known.contains(name)).collect();
            if !fresh.is_empty() {
                write(&format!("{}\t{}\t{}", self.id, if self.inside { "inside" } else { "test" }, fresh.join(" ")));
                known.extend(fresh);
            }
        })
    }

    fn stand_in<T>(&self, operator: Operator, change: &str) -> Option<T> {
        if self.operator != Some(operator) {
            return None;
        }
        let result = busy(blank)?;
        report(change);
        Some(result)
    }

    fn calm<T>(&self, cause: Box<dyn Any + Send>) -> T {
        match self.stand_in(Operator::Swallow, "returned instead of panicking") {
            Some(result) => result,
            None => resume_unwind(cause),
        }
    }

    /// Takes no type parameter, so that it is compiled once.
    fn end(&self, result: &mut dyn Outcome) {
        let Some(operator) = self.operator else { return };
        if matches!(ORDERS.get(), Some(Some(Orders { traces: true, .. }))) {
            return;
        }
        let mut varier = Varier::new(operator, REPORTS.load(Relaxed));
        busy(|| {
            let describes = operator != Operator::Survey && is_unreported();
            let sketch = |result: &dyn Outcome| catch_unwind(AssertUnwindSafe(|| result.preview())).ok().flatten();
            let real = if describes { sketch(result) } else { None };
            if catch_unwind(AssertUnwindSafe(|| result.vary(&mut varier))).is_err() {
                varier.note("opaque");
            }
            if operator == Operator::Survey {
                self.note(&varier.traits);
            } else if varier.changes > 0 {
                match real.and_then(|real| Some((sketch(result)?, real))) {
                    Some((wrong, real)) if wrong != real => report(&format!("returned {wrong} instead of {real}")),
                    _ => report("returned a wrong value"),
                }
            }
        })
    }
}

trait Outcome {
    fn vary(&mut self, varier: &mut Varier);
    fn preview(&self) -> Option<String>;
}

impl<T> Outcome for T {
    fn vary(&mut self, varier: &mut Varier) {
        varier.visit(self)
    }
    fn preview(&self) -> Option<String> {
        preview(self)
    }
}

fn attempt(work: &mut dyn FnMut()) -> Option<Box<dyn Any + Send>> {
    catch_unwind(AssertUnwindSafe(work)).err()
}

/// Stands before a statement of a test, or in an edited expression. It says whether the edit is to be made.
///
/// As the first thing in a test, it also reads the orders before the test can clear the environment.
pub fn at(mark: usize) -> bool {
    if BUSY.with(Cell::get) {
        return false;
    }
    match busy(|| ORDERS.get_or_init(read_orders)) {
        Some(Orders { mutant: None, .. }) if counter(COUNTERS + mark % COUNTERS).swap(1, Relaxed) == 0 => {
            busy(|| write(&(FIRST_MARK + mark).to_string()));
            false
        }
        Some(Orders { mutant: Some((chosen, _)), .. }) if *chosen == FIRST_MARK + mark => {
            report("was edited");
            true
        }
        _ => false,
    }
}

/// Runs the body of an instrumented function.
pub fn call<T, Body: FnOnce() -> T>(id: usize, body: Body) -> T {
    let Some(call) = Call::begin(id) else { return body() };
    if let Some(result) = call.stand_in(Operator::Skip, "did nothing") {
        return result;
    }
    let frame = call.frame();
    let mut result = if call.operator == Some(Operator::Swallow) {
        let (mut body, mut result) = (Some(body), None);
        match (attempt(&mut || result = Some(body.take().unwrap()())), result) {
            (Some(cause), _) => call.calm(cause),
            (None, result) => result.unwrap(),
        }
    } else {
        body()
    };
    drop(frame);
    call.end(&mut result);
    result
}

/// Runs the body of an instrumented `async fn`.
pub async fn wait<T, Body: Future<Output = T>>(id: usize, body: Body) -> T {
    let call = Call::begin(id);
    if let Some(result) = call.as_ref().and_then(|call| call.stand_in(Operator::Skip, "did nothing")) {
        return result;
    }
    let mut body = Box::pin(body);
    let mut result = poll_fn(|context| {
        let _frame = call.as_ref().map(Call::frame);
        body.as_mut().poll(context)
    })
    .await;
    if let Some(call) = call {
        call.end(&mut result);
    }
    result
}

/// Tells the compiler what an `async` block gives, before it meets a `return` or a `?`.
pub fn never<T>() -> Option<T> {
    None
}

/// Writes a stray word to a formatter, where that is the mutant.
pub fn garble(id: usize, formatter: &mut fmt::Formatter<'_>) -> Option<fmt::Result> {
    let orders = ORDERS.get()?.as_ref()?;
    match orders.mutant {
        _ if BUSY.with(Cell::get) => None,
        Some((chosen, Operator::Garble)) if chosen == id => {
            report(&format!("wrote `{}` instead of its text", scalars::WORD));
            Some(formatter.write_str(scalars::WORD))
        }
        None => {
            Call { id, inside: DEPTH.with(Cell::get) > 1, operator: None }.note(&["prints"]);
            None
        }
        _ => None,
    }
}

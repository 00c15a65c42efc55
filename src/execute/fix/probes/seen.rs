// Records the values that a test holds, as their `Debug` text. It is included in a block of the test.
// Each trait needs one more `&` than the next, so the first whose bounds a value meets is the one that is called.
#[allow(dead_code)]
mod crucible_seen {
    extern crate std;
    use self::std::fmt::{Debug, Display};
    use self::std::io::Write;
    use self::std::prelude::v1::*;
    use self::std::{any::type_name, format, fs::OpenOptions};

    pub struct Seen<'a, T>(pub &'a T);

    fn shown<T: Debug>(kind: &str, value: &T) -> String {
        format!("{}\t{}\t{}", kind, type_name::<T>(), format!("{:?}", value).replace('\n', " "))
    }

    fn failed(how: &str, message: String) -> String {
        format!("error\t{}\t{:?}", how, message)
    }

    macro_rules! way {
        ($name:ident, [$($bounds:tt)*], $of:ty, $value:ident => $text:expr) => {
            pub trait $name {
                fn crucible_text(&self) -> String;
            }
            impl<'a, $($bounds)*> $name for $of {
                fn crucible_text(&self) -> String {
                    let $value = self.0;
                    $text
                }
            }
        };
    }

    way!(Displayed, [T: Debug, E: Display + Debug], &&&&Seen<'a, Result<T, E>>,
        it => it.as_ref().map_or_else(|error| failed("", error.to_string()), |value| shown("ok", value)));
    way!(Debugged, [T: Debug, E: Debug], &&&Seen<'a, Result<T, E>>,
        it => it.as_ref().map_or_else(|error| failed("debug", format!("{:?}", error)), |value| shown("ok", value)));
    way!(Bare, [T, E: Display], &&Seen<'a, Result<T, E>>,
        it => it.as_ref().map_or_else(|error| failed("bare", error.to_string()), |_| String::from("ok")));
    way!(Plain, [T: Debug], &Seen<'a, T>, it => shown("value", it));
    way!(Opaque, [T], Seen<'a, T>, _it => String::from("other"));

    pub fn saw(journal: &str, id: u32, values: &[String]) {
        if let Ok(mut file) = OpenOptions::new().append(true).open(journal) {
            let _ = file.write_all(format!("{}\0{}\n", id, values.join("\0")).as_bytes());
        }
    }
}

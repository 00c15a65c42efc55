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

    pub trait Displayed {
        fn crucible_text(&self) -> String;
    }
    impl<'a, T: Debug, E: Display + Debug> Displayed for &&&&Seen<'a, Result<T, E>> {
        fn crucible_text(&self) -> String {
            match self.0 {
                Ok(value) => shown("ok", value),
                Err(error) => failed("", error.to_string()),
            }
        }
    }

    pub trait Debugged {
        fn crucible_text(&self) -> String;
    }
    impl<'a, T: Debug, E: Debug> Debugged for &&&Seen<'a, Result<T, E>> {
        fn crucible_text(&self) -> String {
            match self.0 {
                Ok(value) => shown("ok", value),
                Err(error) => failed("debug", format!("{:?}", error)),
            }
        }
    }

    pub trait Bare {
        fn crucible_text(&self) -> String;
    }
    impl<'a, T, E: Display> Bare for &&Seen<'a, Result<T, E>> {
        fn crucible_text(&self) -> String {
            match self.0 {
                Ok(_) => String::from("ok"),
                Err(error) => failed("bare", error.to_string()),
            }
        }
    }

    pub trait Plain {
        fn crucible_text(&self) -> String;
    }
    impl<'a, T: Debug> Plain for &Seen<'a, T> {
        fn crucible_text(&self) -> String {
            shown("value", self.0)
        }
    }

    pub trait Opaque {
        fn crucible_text(&self) -> String;
    }
    impl<'a, T> Opaque for Seen<'a, T> {
        fn crucible_text(&self) -> String {
            String::from("other")
        }
    }

    pub fn saw(journal: &str, id: u32, values: &[String]) {
        if let Ok(mut file) = OpenOptions::new().append(true).open(journal) {
            let _ = file.write_all(format!("{}\0{}\n", id, values.join("\0")).as_bytes());
        }
    }
}

//! What is wrong with a result, and where in it.

use std::fmt;

use jitsonnet_launcher::value_path::{Key, ValuePath};
use jitsonnet_runtime::{Frame, Raised, Value};

pub struct Fault {
    pub path: ValuePath,
    /// The field itself is wrong, and not its value.
    pub is_of_name: bool,
    pub message: String,
    pub help: Option<String>,
}

pub enum Stop {
    Raised(Raised),
    Fault(Box<Fault>),
}

pub type Encoded<T = ()> = Result<T, Stop>;

impl From<Raised> for Stop {
    fn from(raised: Raised) -> Stop {
        Stop::Raised(raised)
    }
}

impl Stop {
    #[cold]
    pub fn at_value(message: String, help: Option<String>) -> Stop {
        Stop::Fault(Box::new(Fault {
            path: ValuePath::default(),
            is_of_name: false,
            message,
            help,
        }))
    }

    #[cold]
    pub fn at_name(message: String, help: Option<String>) -> Stop {
        Stop::Fault(Box::new(Fault { path: ValuePath::default(), is_of_name: true, message, help }))
    }

    /// The value is not quoted, since it may be a secret.
    #[cold]
    pub fn expected(wanted: &str, found: Value) -> Stop {
        Stop::at_value(format!("expected {wanted}, and found {}", found.described()), None)
    }

    /// For a value of the right type.
    #[cold]
    pub fn invalid(wanted: &str) -> Stop {
        Stop::at_value(format!("expected {wanted}"), None)
    }

    #[cold]
    pub fn too_large(cx: &Frame) -> Stop {
        cx.error(format!("the resources take more than {} MiB", super::MOST_BYTES >> 20)).into()
    }

    #[cold]
    pub fn in_field(self, cx: &Frame, name: &str) -> Stop {
        match self {
            Stop::Raised(raised) => cx.in_field(raised, name).into(),
            Stop::Fault(fault) => Stop::below(Key::Field(name.to_owned()), fault),
        }
    }

    #[cold]
    pub fn in_element(self, cx: &Frame, index: usize) -> Stop {
        match self {
            Stop::Raised(raised) => cx.in_element(raised, index).into(),
            Stop::Fault(fault) => Stop::below(Key::Index(index as i64), fault),
        }
    }

    pub fn into_fault(self) -> Option<Fault> {
        if let Stop::Fault(fault) = self { Some(*fault) } else { None }
    }

    fn below(key: Key, mut fault: Box<Fault>) -> Stop {
        fault.path.0.insert(0, key);
        Stop::Fault(fault)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.path.0.is_empty() {
            true => write!(out, "the result: {}", self.message),
            false => write!(out, "{}: {}", self.path, self.message),
        }
    }
}

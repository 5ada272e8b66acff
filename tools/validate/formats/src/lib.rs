//! The formats of text that Kubernetes checks: quantities, names, addresses and times.

mod duration;
pub mod ip;
pub mod names;
pub mod openapi;
mod quantity;
mod time;
mod url;
mod version;

pub use duration::{duration_text, parse_duration};
pub use quantity::Quantity;
pub use time::{Date, parse_time, time_text};
pub use url::Url;
pub use version::Version;

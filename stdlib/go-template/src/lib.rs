//! Go's `text/template` over JSON data, with the functions of sprig 3.3.0 that suit a name.
//!
//! Tanka and kubecfg name files and Helm's results with such templates. Where we cannot give Go's
//! bytes we give an error, since a wrong name would go unnoticed. `docs/name-templates.md`
//! lists what is supported.

mod functions;
mod limits;
mod literal;
mod parse;
mod print;
mod printf;
mod render;
#[cfg(test)]
mod tests;
mod tree;
mod unicode;
mod value;

use std::fmt;

/// The cause of a failure. The parser and the renderer know where they stopped, and add that.
type Fallible<T> = Result<T, String>;

/// A parsed template, which threads may share.
///
/// ```
/// # use jitsonnet_go_template::Template;
/// let template = Template::parse("{{env.name}}/{{.kind | snakecase}}", &["env"])?;
/// let object = serde_json::json!({"kind": "ConfigMap"});
/// let env = serde_json::json!({"name": "test"});
/// assert_eq!(template.render(&object, &[&env])?, "test/config_map");
/// # Ok::<(), jitsonnet_go_template::Error>(())
/// ```
pub struct Template {
    text: String,
    nodes: Vec<tree::Node>,
    /// The top-level fields that are read, or `None` if the data is used as a whole.
    reads: Option<Vec<String>>,
}

impl Template {
    /// `constants` names extra functions without arguments, such as Tanka's `env`.
    ///
    /// The name `resourceIndex` is special. As in kubecfg, the template calls it with the object,
    /// as in `resourceIndex .`, and gets the constant as an integer.
    pub fn parse(text: &str, constants: &[&str]) -> Result<Template, Error> {
        parse::parse(text, constants)
    }

    /// False only if rendering surely never reads this top-level field of the data, so the caller
    /// may leave it out.
    pub fn may_read(&self, field: &str) -> bool {
        self.reads.as_ref().is_none_or(|reads| reads.iter().any(|read| read == field))
    }

    /// `constants` are in the order given to [`Template::parse`].
    pub fn render(
        &self,
        data: &serde_json::Value,
        constants: &[&serde_json::Value],
    ) -> Result<String, Error> {
        render::render(self, data, constants)
    }
}

/// Why a template could not be parsed or rendered, and where in it.
#[derive(Debug)]
pub struct Error {
    cause: String,
    line: usize,
    column: usize,
}

impl Error {
    fn new(cause: String, text: &str, offset: usize) -> Error {
        let (mut line, mut column) = (1, 1);
        for (_, character) in text.char_indices().take_while(|&(index, _)| index < offset) {
            (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        Error { cause, line, column }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Error { cause, line, column } = self;
        match line {
            1 => write!(formatter, "column {column} of the template: {cause}"),
            _ => write!(formatter, "line {line}, column {column} of the template: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

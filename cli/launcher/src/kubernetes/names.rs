//! Names that a Go template makes from an object.

use jitsonnet_go_template::Template;
use jitsonnet_runtime::{Eval, Frame, Object, Selection, json};
use serde_json::{Map, Value as Json};

use crate::files::name_within_folder;

/// Stands for a slash of the template's own text, while those from objects are replaced. Templates
/// in use write it on purpose, to turn the slashes of an environment's name into folders.
const FOLDER_MARK: &str = "\u{7}";

/// Only the fields that the template may read are converted for it.
pub fn render_template<'v>(
    cx: &Frame<'v>,
    template: &Template,
    object: Object<'v>,
    constants: &[&Json],
) -> Eval<Result<String, jitsonnet_go_template::Error>> {
    let mut data = Map::new();
    for field in object.fields(cx, Selection::Visible)? {
        if template.may_read(&field.name) {
            let converted = field.read(cx).and_then(|value| json::to_serde(cx, value));
            let converted = converted.map_err(|raised| cx.in_field(raised, &field.name))?;
            data.insert(field.name.text().to_owned(), converted);
        }
    }
    Ok(template.render(&Json::Object(data), constants))
}

/// Gives each object a file within a folder.
pub struct FileNames {
    template: Template,
    extension: String,
}

impl FileNames {
    pub fn new(format: &str, constants: &[&str], extension: &str) -> Result<FileNames, String> {
        let template = Template::parse(&mark_folders(format), constants);
        let template = template.map_err(|fault| fault.to_string())?;
        Ok(FileNames { template, extension: extension.to_owned() })
    }

    /// `place` says where the object is.
    pub fn of<'v>(
        &self,
        cx: &Frame<'v>,
        object: Object<'v>,
        place: &str,
        constants: &[&Json],
    ) -> Eval<String> {
        let refuse = |fault: &dyn std::fmt::Display| {
            cx.error(format!("cannot name a file for the object at {place}: {fault}"))
        };
        let stem = render_template(cx, &self.template, object, constants)?;
        let stem = stem.map_err(|fault| refuse(&fault))?;
        let name = stem.replace('/', "-").replace(FOLDER_MARK, "/") + "." + &self.extension;
        name_within_folder(&name).map_err(|fault| refuse(&fault))?;
        Ok(name)
    }
}

/// The message for two things that would be written to one file.
pub fn name_clash(name: &str, first: &str, second: &str) -> String {
    format!("two outputs have the file name {}:\n  {first}\n  {second}", json::quoted(name))
}

fn mark_folders(mut format: &str) -> String {
    let mut marked = String::new();
    while let Some((start, end)) = format.find("{{").zip(format.find("}}"))
        && start < end
    {
        marked += &format[..start].replace('/', FOLDER_MARK);
        marked += &format[start..end + 2];
        format = &format[end + 2..];
    }
    marked + &format.replace('/', FOLDER_MARK)
}

//! `--selector`: which environments to keep, in the syntax of Kubernetes' label selectors.

use std::str::FromStr;

use crate::spec::Strings;

#[derive(Clone, Default)]
pub struct Selector(Vec<(String, Test)>);

#[derive(Clone)]
enum Test {
    Present,
    Absent,
    Among(Vec<String>),
    NotAmong(Vec<String>),
    Above(i64),
    Below(i64),
}

impl Selector {
    pub(crate) fn matches(&self, labels: &Strings) -> bool {
        self.0.iter().all(|(key, test)| {
            let value = labels.get(key);
            let number = value.and_then(|value| value.parse::<i64>().ok());
            match test {
                Test::Present => value.is_some(),
                Test::Absent => value.is_none(),
                Test::Among(values) => value.is_some_and(|value| values.contains(value)),
                Test::NotAmong(values) => value.is_none_or(|value| !values.contains(value)),
                Test::Above(bound) => number.is_some_and(|number| number > *bound),
                Test::Below(bound) => number.is_some_and(|number| number < *bound),
            }
        })
    }
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Selector, String> {
        if text.trim().is_empty() {
            return Ok(Selector::default());
        }
        let mut is_in_set = false;
        let ends_requirement = |character| {
            is_in_set = (is_in_set || character == '(') && character != ')';
            character == ',' && !is_in_set
        };
        let requirements = text.split(ends_requirement).map(|text| {
            requirement(text.trim()).ok_or_else(|| {
                format!(
                    "{text:?} is not of a form such as key, !key, key=a, key!=a or key in (a,b)"
                )
            })
        });
        requirements.collect::<Result<_, _>>().map(Selector)
    }
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_./".contains(character)
}

fn word(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|word| word.chars().all(is_in_word))
}

fn requirement(text: &str) -> Option<(String, Test)> {
    let (key, test) = match text.strip_prefix('!') {
        Some(key) => (word(key)?, Test::Absent),
        None => {
            let rest = text.trim_start_matches(is_in_word);
            (text[..text.len() - rest.len()].to_owned(), test(rest.trim_start())?)
        }
    };
    (!key.is_empty()).then_some((key, test))
}

fn test(text: &str) -> Option<Test> {
    let set = |text: &str| {
        text.trim()
            .strip_prefix('(')?
            .strip_suffix(')')?
            .split(',')
            .map(word)
            .collect::<Option<_>>()
    };
    let operators = ["==", "=", "!=", "in", "notin", ">", "<"];
    let Some(operator) = operators.into_iter().find(|operator| text.starts_with(operator)) else {
        return text.is_empty().then_some(Test::Present);
    };
    let operand = &text[operator.len()..];
    Some(match operator {
        "in" => Test::Among(set(operand)?),
        "notin" => Test::NotAmong(set(operand)?),
        ">" => Test::Above(operand.trim().parse().ok()?),
        "<" => Test::Below(operand.trim().parse().ok()?),
        "!=" => Test::NotAmong(vec![word(operand)?]),
        _ => Test::Among(vec![word(operand)?]),
    })
}

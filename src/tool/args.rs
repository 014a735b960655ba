//! Checks a call's input against the tool's [`Spec`], and converts each value to its declared type.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::ToolError;
use crate::Spec;
use crate::types::schema;

/// A call's arguments. Every required argument is present, and each has its declared type.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Args(BTreeMap<String, Value>);

impl Args {
    /// A text argument. It is empty if it was left out.
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).and_then(Value::as_str).unwrap_or_default()
    }

    /// A whole-number argument.
    pub fn integer(&self, name: &str) -> Option<i64> {
        self.0.get(name)?.as_i64()
    }

    /// A number argument.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.0.get(name)?.as_f64()
    }

    /// A true-or-false argument. It is false if it was left out.
    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name) == Some(&Value::Bool(true))
    }

    /// All arguments as a JSON object. Use this to read an argument that is a list or an object.
    pub fn to_json(&self) -> Value {
        json!(self.0)
    }

    /// Parses a ReAct input: a JSON object of arguments, or the value of the main argument alone.
    pub(crate) fn bind(spec: &Spec, input: &str) -> Result<Self, ToolError> {
        let input = input.trim();
        let is_json = input
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with(['"', '}']));
        match spec.bare() {
            _ if input.is_empty() || spec.params().is_empty() && !is_json => {
                Self::check(spec, Map::new())
            }
            Some(param) if !is_json => {
                Self::check(spec, Map::from_iter([(param.name, json!(input))]))
            }
            _ => Self::from_json(spec, input),
        }
    }

    /// Parses a JSON object of arguments. A native function call has no other form.
    pub(crate) fn from_json(spec: &Spec, input: &str) -> Result<Self, ToolError> {
        match serde_json::from_str(input) {
            _ if matches!(input.trim(), "" | "null") => Self::check(spec, Map::new()),
            Ok(given) => Self::check(spec, given),
            Err(error) => Err(invalid(
                spec,
                &format!("it is not a valid JSON object ({error})"),
            )),
        }
    }

    fn check(spec: &Spec, given: Map<String, Value>) -> Result<Self, ToolError> {
        let schema = spec.plain_schema();
        // JSON Schema allows an argument that is not listed, unless the schema forbids it.
        let allows_others = spec.is_imported
            && (schema["additionalProperties"] != false || schema["patternProperties"].is_object());
        let params = schema::params(&schema);
        let mut args = BTreeMap::new();
        for (name, value) in given {
            let Some(param) = schema::find(&params, &name) else {
                if !allows_others {
                    return Err(invalid(spec, &format!("there is no argument `{name}`")));
                }
                args.insert(name, value);
                continue;
            };
            // Models write null or "" to leave an argument out. An imported schema may allow these
            // as real values.
            let is_blank = value.is_null() || !param.required && value == "";
            let is_allowed_choice = param.schema["enum"]
                .as_array()
                .is_none_or(|choices| choices.contains(&value));
            let is_real_value =
                spec.is_imported && schema::fits(&param.schema, &value) && is_allowed_choice;
            if is_blank && !is_real_value {
                continue;
            }
            let Some(value) = convert(value, &param.schema, spec) else {
                return Err(invalid(
                    spec,
                    &format!("`{name}` must be of type {}", schema::shape(&param.schema)),
                ));
            };
            args.insert(param.name.clone(), value);
        }
        match params
            .iter()
            .find(|param| param.required && !args.contains_key(&param.name))
        {
            Some(missing) => Err(invalid(spec, &format!("`{}` is missing", missing.name))),
            None => Ok(Self(args)),
        }
    }
}

impl std::fmt::Display for Args {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.to_json())
    }
}

/// Converts `value` to the type that `schema` declares, if that is possible.
fn convert(mut value: Value, schema: &Value, spec: &Spec) -> Option<Value> {
    if !schema::fits(schema, &value) {
        // A bare input is always text, and models also put a number or a list in quotes.
        let text = value.as_str()?.trim();
        value = match text.to_lowercase().parse() {
            // This accepts Python's `True` too.
            Ok(flag) => Value::Bool(flag),
            Err(_) => serde_json::from_str(text).ok()?,
        };
    }
    if !schema::fits(schema, &value) {
        return None;
    }
    if !spec.is_imported && schema["type"] == "integer" && !value.is_i64() {
        // `Args::integer` needs an i64, so convert 2.0 to 2. Refuse a number that is too large to
        // convert exactly.
        let number = value.as_f64()?;
        return (number.abs() < 1e15).then(|| json!(number as i64));
    }
    Some(value)
}

/// An error that tells the model why its input is invalid, and which arguments the tool expects.
fn invalid(spec: &Spec, why: &str) -> ToolError {
    let mut expected = Vec::new();
    for param in spec.params() {
        let optional = if param.required { "" } else { ", optional" };
        let description = param.schema["description"]
            .as_str()
            .map(|text| format!(": {text}"))
            .unwrap_or_default();
        expected.push(format!(
            "\"{}\" ({}{optional}){description}",
            param.name,
            schema::shape(&param.schema)
        ));
    }
    let expected = if expected.is_empty() {
        "no arguments".into()
    } else {
        expected.join("; ")
    };
    ToolError::new(format!(
        "Invalid input: {why}. {} expects {expected}",
        spec.name
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Type;

    #[test]
    fn input_is_bound_to_the_spec_or_refused_with_what_is_expected() {
        let spec = Spec::new("Read", "")
            .required("url", Type::String, "a page")
            .optional("part", Type::Integer, "which");
        let bind = |input| {
            Args::bind(&spec, input).map_or_else(|error| error.to_string(), |args| args.to_string())
        };
        assert_eq!(bind(" x "), r#"{"url":"x"}"#);
        assert_eq!(bind("{ a; }"), r#"{"url":"{ a; }"}"#);
        assert_eq!(
            bind(r#"{"URL": "x", "part": "2"}"#),
            r#"{"part":2,"url":"x"}"#
        );
        assert_eq!(bind(r#"{"url": "x", "part": null}"#), r#"{"url":"x"}"#);
        assert_eq!(
            bind(r#"{"url": "x", "part": 2.0}"#),
            r#"{"part":2,"url":"x"}"#
        );
        assert!(bind(r#"{"url": "x", "part": 1e30}"#).contains("`part` must be of type integer"));
        assert_eq!(
            bind(""),
            r#"Invalid input: `url` is missing. Read expects "url" (string): a page; "part" (integer, optional): which"#
        );
        assert!(bind(r#"{"url": "x", "part": 1.5}"#).contains("`part` must be of type integer"));
        assert!(bind(r#"{"url": ["x"]}"#).contains("`url` must be of type string"));
        assert!(bind(r#"{"url": "x", "page": 2}"#).contains("no argument `page`"));
        assert!(bind(r#"{"url": "x"#).contains("not a valid JSON object"));
    }

    #[test]
    fn a_json_schema_keeps_what_it_allows_and_converts_quoted_values() {
        let properties = json!({
            "ids": {"type": "array", "items": {"type": "integer"}},
            "note": {"type": ["string", "null"]},
            "deep": {"type": "boolean"},
        });
        let spec = Spec::from_schema(
            "Tag",
            "",
            json!({"properties": properties, "required": ["ids"]}),
        );
        let bind = |input| {
            Args::bind(&spec, input).map_or_else(|error| error.to_string(), |args| args.to_string())
        };
        assert_eq!(bind("[1, 2]"), r#"{"ids":[1,2]}"#);
        assert_eq!(
            bind(r#"{"ids": "[1]", "deep": "True", "note": ""}"#),
            r#"{"deep":true,"ids":[1],"note":""}"#
        );
        assert_eq!(
            bind(r#"{"ids": [], "deep": null, "note": null, "x": 1}"#),
            r#"{"ids":[],"note":null,"x":1}"#
        );
        assert!(bind("one").starts_with(
            r#"Invalid input: `ids` must be of type [integer]. Tag expects "ids" ([integer]);"#
        ));

        let closed = Spec::from_schema("Now", "", json!({"additionalProperties": false})).optional(
            "zone",
            Type::String,
            "",
        );
        assert_eq!(Args::bind(&closed, "UTC").unwrap().text("zone"), "UTC");
        assert!(
            Args::bind(&closed, r#"{"x": 1}"#)
                .unwrap_err()
                .to_string()
                .contains("no argument `x`")
        );
    }
}

//! Checking a call's input against its tool's spec.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::ToolError;
use crate::types::schema;
use crate::{Spec, Type};

/// A call's arguments. Every required one is there, and every one has its declared type.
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

    /// All of them as a JSON object, which is the way to a list or an object among them.
    pub fn to_json(&self) -> Value {
        json!(self.0)
    }

    /// Reads a JSON object of arguments, or one argument given bare.
    pub(crate) fn bind(spec: &Spec, input: &str) -> Result<Self, ToolError> {
        let input = input.trim();
        let is_json = input.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}']));
        match spec.bare() {
            _ if input.is_empty() || spec.params.is_empty() && !is_json => Self::check(spec, Map::new()),
            Some(param) if !is_json => Self::check(spec, Map::from_iter([(param.name.clone(), json!(input))])),
            _ => Self::from_json(spec, input),
        }
    }

    /// Reads a JSON object of arguments, which is all that a native call may hold.
    pub(crate) fn from_json(spec: &Spec, input: &str) -> Result<Self, ToolError> {
        match serde_json::from_str(input) {
            _ if matches!(input.trim(), "" | "null") => Self::check(spec, Map::new()),
            Ok(given) => Self::check(spec, given),
            Err(error) => Err(invalid(spec, &format!("it is not a valid JSON object ({error})"))),
        }
    }

    fn check(spec: &Spec, given: Map<String, Value>) -> Result<Self, ToolError> {
        let schema = schema::plain(&spec.schema());
        // In JSON Schema, an argument that is not listed is allowed unless the schema says otherwise.
        let is_open = spec.given.is_some()
            && (schema["additionalProperties"] != false || schema["patternProperties"].is_object());
        let mut args = BTreeMap::new();
        for (name, value) in given {
            let param = match spec.find(&name) {
                Some(param) => param,
                None if is_open => {
                    args.insert(name, value);
                    continue;
                }
                None => return Err(invalid(spec, &format!("there is no argument `{name}`"))),
            };
            let expected = &schema["properties"][&param.name];
            // Models fill an optional argument with null or "" to leave it out. A schema may give either a meaning.
            let is_blank = value.is_null() || !param.required && value == "";
            let is_a_choice = expected["enum"].as_array().is_none_or(|choices| choices.contains(&value));
            let has_meaning = spec.given.is_some() && schema::fits(expected, &value) && is_a_choice;
            if is_blank && !has_meaning {
                continue;
            }
            let value = match param.kind {
                Some(kind) => convert(value, kind),
                None => fitted(value, expected),
            };
            let wrong = || invalid(spec, &format!("`{name}` must be of type {}", schema::shape(expected)));
            args.insert(param.name.clone(), value.ok_or_else(wrong)?);
        }
        match spec.params.iter().find(|param| param.required && !args.contains_key(&param.name)) {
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

/// `value` as `kind`. A bare input is always text, so `"2"` is taken for 2.
fn convert(value: Value, kind: Type) -> Option<Value> {
    match (kind, &value) {
        (Type::String, Value::String(_)) | (Type::Boolean, Value::Bool(_)) | (Type::Number, Value::Number(_)) => {
            Some(value)
        }
        (Type::Integer, Value::Number(number)) => {
            let whole = number.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 1e15).map(|n| n as i64);
            number.as_i64().or(whole).map(Value::from)
        }
        (_, Value::String(text)) => {
            let value: Value = serde_json::from_str(&text.to_lowercase()).ok()?;
            if value.is_string() { None } else { convert(value, kind) }
        }
        _ => None,
    }
}

/// `value` as `schema` wants it. Models also put a list or an object inside a string.
fn fitted(value: Value, schema: &Value) -> Option<Value> {
    if schema::fits(schema, &value) {
        return Some(value);
    }
    let text = value.as_str()?;
    // Python's `True` is taken too.
    let inside = serde_json::from_str(text).ok().or(text.to_lowercase().parse().ok().map(Value::Bool))?;
    schema::fits(schema, &inside).then_some(inside)
}

fn invalid(spec: &Spec, why: &str) -> ToolError {
    let schema = schema::plain(&spec.schema());
    let params = schema::properties(&schema).map(|(name, part, required)| {
        let optional = if required { "" } else { ", optional" };
        let said = part["description"].as_str().map(|said| format!(": {said}")).unwrap_or_default();
        format!("\"{name}\" ({}{optional}){said}", schema::shape(part))
    });
    let expects = if spec.params.is_empty() { "no arguments".into() } else { params.collect::<Vec<_>>().join("; ") };
    ToolError::new(format!("Invalid input: {why}. {} expects {expects}", spec.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_is_bound_to_the_spec_or_refused_with_what_is_expected() {
        let spec =
            Spec::new("Read", "").required("url", Type::String, "a page").optional("part", Type::Integer, "which");
        let bind = |input| Args::bind(&spec, input).map_or_else(|error| error.to_string(), |args| args.to_string());
        assert_eq!(bind(" x "), r#"{"url":"x"}"#);
        assert_eq!(bind("{ a; }"), r#"{"url":"{ a; }"}"#);
        assert_eq!(bind(r#"{"URL": "x", "part": "2"}"#), r#"{"part":2,"url":"x"}"#);
        assert_eq!(bind(r#"{"url": "x", "part": null}"#), r#"{"url":"x"}"#);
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
    fn a_json_schema_keeps_what_it_allows_and_mends_what_was_quoted() {
        let properties = json!({
            "ids": {"type": "array", "items": {"type": "integer"}},
            "note": {"type": ["string", "null"]},
            "deep": {"type": "boolean"},
        });
        let spec = Spec::from_schema("Tag", "", json!({"properties": properties, "required": ["ids"]}));
        let bind = |input| Args::bind(&spec, input).map_or_else(|error| error.to_string(), |args| args.to_string());
        assert_eq!(bind("[1, 2]"), r#"{"ids":[1,2]}"#);
        assert_eq!(bind(r#"{"ids": "[1]", "deep": "True", "note": ""}"#), r#"{"deep":true,"ids":[1],"note":""}"#);
        assert_eq!(bind(r#"{"ids": [], "deep": null, "note": null, "x": 1}"#), r#"{"ids":[],"note":null,"x":1}"#);
        assert!(
            bind("one")
                .starts_with(r#"Invalid input: `ids` must be of type [integer]. Tag expects "ids" ([integer]);"#)
        );

        let closed =
            Spec::from_schema("Now", "", json!({"additionalProperties": false})).optional("zone", Type::String, "");
        assert_eq!(Args::bind(&closed, "UTC").unwrap().text("zone"), "UTC");
        assert!(Args::bind(&closed, r#"{"x": 1}"#).unwrap_err().to_string().contains("no argument `x`"));
    }
}

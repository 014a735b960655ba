//! Reads the JSON Schema of a tool's arguments: simplifies it, checks a value's type, and describes
//! it for a prompt. Full validation is left to the tool.

use serde_json::{Map, Value, json};

use crate::text;

/// Limits on expanding `$ref`s. References to references can otherwise grow exponentially.
const MAX_REFERENCES: usize = 200;
const MAX_DEPTH: usize = 32;
/// The keywords whose value is one schema.
const HOLD_A_SCHEMA: [&str; 8] = [
    "items",
    "additionalProperties",
    "propertyNames",
    "contains",
    "not",
    "if",
    "then",
    "else",
];
/// The tokens that a description may take in a ReAct prompt.
const DESCRIPTION_TOKENS: usize = 50;

/// Rewrites `schema` with the basic keywords that every service reads. Each `$ref` is expanded,
/// `allOf` is merged, `oneOf` becomes `anyOf`, `const` becomes `enum`, and a list gets `items`.
pub fn plain(schema: &Value) -> Value {
    let mut rewriter = Rewriter {
        root: schema,
        inside: vec!["#"],
        followed: 0,
    };
    rewriter.rewrite(schema, 0).into()
}

/// The [`plain`] schema as one object. Services refuse a choice at the top, so the properties of
/// all the choices become optional properties.
pub fn flat(schema: &Value) -> Value {
    let mut flat = plain(schema);
    let mut choices = list(&flat["anyOf"]).to_vec();
    while !choices.is_empty() {
        let choice = choices.remove(0);
        choices.extend_from_slice(list(&choice["anyOf"]));
        for Param { name, schema, .. } in params(&choice) {
            let known = &mut flat["properties"][name];
            if known.is_null() {
                *known = schema;
            } else if *known != schema {
                *known = json!({"anyOf": [known.take(), schema]});
            }
        }
    }
    flat["type"] = json!("object");
    if let Some(keywords) = flat.as_object_mut() {
        keywords.retain(|keyword, _| !matches!(&**keyword, "anyOf" | "enum" | "not"));
    }
    flat
}

struct Rewriter<'a> {
    root: &'a Value,
    /// The references that are being expanded now. One that appears again is a cycle.
    inside: Vec<&'a str>,
    followed: usize,
}

impl<'a> Rewriter<'a> {
    fn rewrite(&mut self, schema: &'a Value, depth: usize) -> Map<String, Value> {
        let mut plain = Map::new();
        // The schema `true` has no keywords, and so becomes `{}`.
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            let mut inner = |part| self.rewrite(part, depth + 1);
            let part = match (keyword.as_str(), value) {
                ("$ref", Value::String(target)) => self.follow(target, depth),
                ("allOf", Value::Array(parts)) => parts.iter().map(inner).fold(Map::new(), merge),
                ("anyOf" | "oneOf", Value::Array(parts)) => {
                    only("anyOf", parts.iter().map(inner).collect())
                }
                ("items" | "prefixItems", Value::Array(parts)) => only(
                    "items",
                    only("anyOf", parts.iter().map(inner).collect()).into(),
                ),
                (keyword, Value::Object(_)) if HOLD_A_SCHEMA.contains(&keyword) => {
                    only(keyword, inner(value).into())
                }
                ("properties" | "patternProperties", Value::Object(named)) => {
                    let parts = named.iter().map(|(name, part)| (name.clone(), inner(part)));
                    only(keyword, parts.collect())
                }
                ("const", _) => only("enum", json!([value])),
                ("required", Value::Array(_)) => only(keyword, value.clone()),
                ("required" | "properties" | "$defs" | "definitions" | "$schema", _) => continue,
                _ => only(keyword, value.clone()),
            };
            plain = merge(plain, part);
        }
        // An old schema has `"required": true` in the property itself.
        for (name, part) in schema["properties"].as_object().into_iter().flatten() {
            if part["required"] == true && !list(&schema["required"]).contains(&json!(name)) {
                plain = merge(plain, only("required", json!([name])));
            }
        }
        if types(schema).contains(&"array") && !plain.get("items").is_some_and(Value::is_object) {
            plain.insert("items".into(), json!({}));
        }
        plain
    }

    /// Expands a reference within the same schema. In a cycle, only the target's type is kept. A
    /// reference to a URL is never fetched, and allows any value.
    fn follow(&mut self, target: &'a str, depth: usize) -> Map<String, Value> {
        let Some(found) = target
            .strip_prefix('#')
            .and_then(|path| self.root.pointer(path))
        else {
            return Map::new();
        };
        if self.inside.contains(&target) || self.followed >= MAX_REFERENCES || depth >= MAX_DEPTH {
            return if found["type"] == "object" {
                only("type", json!("object"))
            } else {
                Map::new()
            };
        }
        self.followed += 1;
        self.inside.push(target);
        let plain = self.rewrite(found, depth + 1);
        self.inside.pop();
        plain
    }
}

fn only(keyword: &str, value: Value) -> Map<String, Value> {
    Map::from_iter([(keyword.to_string(), value)])
}

fn merge(mut all: Map<String, Value>, part: Map<String, Value>) -> Map<String, Value> {
    for (keyword, value) in part {
        match (keyword.as_str(), all.get_mut(&keyword), value) {
            ("properties", Some(Value::Object(old)), Value::Object(new)) => old.extend(new),
            ("required", Some(Value::Array(old)), Value::Array(new)) => old.extend(new),
            (_, _, value) => drop(all.insert(keyword, value)),
        }
    }
    all
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The types that a schema names. With none, it allows every type.
fn types(schema: &Value) -> Vec<&str> {
    schema["type"]
        .as_str()
        .into_iter()
        .chain(list(&schema["type"]).iter().filter_map(Value::as_str))
        .collect()
}

/// One property of an object's schema. At the top level, it is one argument of the tool.
pub struct Param {
    pub name: String,
    pub schema: Value,
    pub required: bool,
}

/// The properties of a [`plain`] schema.
pub fn params(schema: &Value) -> Vec<Param> {
    let required = list(&schema["required"]);
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties
        .map(|(name, part)| Param {
            name: name.clone(),
            schema: part.clone(),
            required: required.contains(&json!(name)),
        })
        .collect()
}

/// Finds a property by its exact name, or else ignoring case.
pub fn find<'a>(params: &'a [Param], name: &str) -> Option<&'a Param> {
    let exact = params.iter().find(|param| param.name == name);
    exact.or_else(|| {
        params
            .iter()
            .find(|param| param.name.eq_ignore_ascii_case(name))
    })
}

/// Whether `value` has a type that the [`plain`] `schema` allows. Nested values are not checked.
pub fn fits(schema: &Value, value: &Value) -> bool {
    let is = |kind: &&str| match *kind {
        "string" => value.is_string(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        "null" => value.is_null(),
        _ => true,
    };
    let types = types(schema);
    let choices = list(&schema["anyOf"]);
    let values = list(&schema["enum"]);
    let is_like = |other: &Value| std::mem::discriminant(other) == std::mem::discriminant(value);
    (types.is_empty() || types.iter().any(is))
        && (choices.is_empty() || choices.iter().any(|choice| fits(choice, value)))
        && (values.is_empty() || values.iter().any(is_like))
}

/// Describes the [`plain`] `schema` in far fewer tokens than its JSON takes:
/// `{"tags": [string], "order": optional "asc" or "desc"}`.
pub fn shape(schema: &Value) -> String {
    let field = |param: &Param| {
        let optional = if param.required { "" } else { "optional " };
        format!("{}: {optional}{}", json!(param.name), shape(&param.schema))
    };
    let fields: Vec<String> = params(schema).iter().map(field).collect();
    let of_type = |kind: &str| match kind {
        "array" if schema["items"] != json!({}) && schema["items"].is_object() => {
            format!("[{}]", shape(&schema["items"]))
        }
        other => other.to_string(),
    };
    let choices: Vec<String> = match (list(&schema["enum"]), list(&schema["anyOf"])) {
        _ if !fields.is_empty() => return format!("{{{}}}", fields.join(", ")),
        ([], []) => types(schema).into_iter().map(of_type).collect(),
        ([], choices) => choices.iter().map(shape).collect(),
        (values, _) => values.iter().map(Value::to_string).collect(),
    };
    if choices.is_empty() {
        "any".into()
    } else {
        choices.join(" or ")
    }
}

/// The descriptions and defaults of the [`plain`] `schema`'s properties, at every depth.
pub fn notes(schema: &Value) -> Vec<String> {
    let mut all = Vec::new();
    for Param {
        name, schema: part, ..
    } in params(schema)
    {
        let said = short_description(part["description"].as_str().unwrap_or_default());
        let default = if part["default"].is_null() {
            String::new()
        } else {
            format!("(default {})", part["default"])
        };
        let note = format!("{} {default}", said.trim_end_matches('.'));
        if !note.trim().is_empty() {
            all.push(format!("{name}: {}", note.trim()));
        }
        all.extend(notes(&part));
    }
    let inner = list(&schema["anyOf"]).iter().chain(schema.get("items"));
    all.extend(inner.flat_map(notes));
    all
}

/// The first sentences of a description. Descriptions are often too long for a small model.
pub fn short_description(description: &str) -> String {
    let whole = text::one_line(description);
    let start = text::head(&whole, DESCRIPTION_TOKENS);
    let ends = [". ", "。"]
        .into_iter()
        .filter_map(|stop| Some(start.rfind(stop)? + stop.len()));
    match ends.max() {
        Some(end) if start.len() < whole.len() => start[..end].trim_end().into(),
        _ => text::shorten(&whole, DESCRIPTION_TOKENS),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_description_is_cut_and_at_the_end_of_a_sentence() {
        assert_eq!(short_description("Reads.\n Writes"), "Reads. Writes");
        assert_eq!(
            short_description(&format!("Reads a.txt. {}", "More ".repeat(99))),
            "Reads a.txt."
        );
        assert_eq!(
            short_description(&format!("读文件。{}", "长".repeat(99))),
            "读文件。"
        );
    }

    #[test]
    fn references_and_combinations_are_spelled_out() {
        let schema = json!({
            "properties": {
                "to": {"$ref": "#/$defs/Place", "description": "Where to."},
                "by": {"oneOf": [{"const": "bus"}, {"allOf": [{"$ref": "#/$defs/Place"}, {"properties": {"const": true}}]}]},
            },
            "required": ["to"],
            "$defs": {"Place": {"properties": {"zip": {"type": ["integer", "null"], "default": 1}}, "required": ["zip"]}},
        });
        let plain = plain(&schema);
        assert_eq!(
            shape(&plain),
            r#"{"to": {"zip": integer or null}, "by": optional "bus" or {"zip": integer or null, "const": optional any}}"#
        );
        assert_eq!(
            notes(&plain),
            ["to: Where to", "zip: (default 1)", "zip: (default 1)"]
        );
        assert!(!plain.to_string().contains('$'));
    }

    #[test]
    fn references_that_circle_or_multiply_are_cut_off() {
        let node = json!({"properties": {"next": {"$ref": "#/$defs/Node"}}});
        let circle = plain(&json!({"$ref": "#/$defs/Node", "$defs": {"Node": node}}));
        assert_eq!(circle, json!({"properties": {"next": {}}}));

        let twice = |level: usize| json!({"anyOf": vec![json!({"$ref": format!("#/$defs/{}", level + 1)}); 2]});
        let levels: Vec<_> = (0..60).map(twice).collect();
        assert!(
            plain(&json!({"$ref": "#/$defs/0", "$defs": levels}))
                .to_string()
                .len()
                < 20_000
        );
    }
}

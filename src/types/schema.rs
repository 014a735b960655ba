//! Reading a JSON Schema that somebody else wrote. Full validation is left to the tool that owns it.

use serde_json::{Map, Value, json};

use crate::text;

/// A few `$ref`s that point at each other could otherwise grow without end.
const MOST_REFERENCES: usize = 200;
const DEEPEST: usize = 32;
/// The tokens that a description may take in a ReAct prompt.
const GIST: usize = 50;

/// The same schema in the few keywords that every reader knows: each `$ref` is replaced by what it points to,
/// `allOf` is merged, `oneOf` becomes `anyOf`, and `const` an `enum`. Ollama drops all four.
pub fn plain(schema: &Value) -> Value {
    let mut rewriter = Rewriter { root: schema, inside: vec!["#"], followed: 0, some_are_left: false };
    let mut plain = rewriter.rewrite(schema, 0);
    if !rewriter.some_are_left {
        plain.retain(|keyword, _| keyword != "$defs" && keyword != "definitions");
    }
    plain.into()
}

struct Rewriter<'a> {
    root: &'a Value,
    /// The references being replaced just now. To meet one again is to go in a circle.
    inside: Vec<&'a str>,
    followed: usize,
    some_are_left: bool,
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
                ("anyOf" | "oneOf", Value::Array(parts)) => only("anyOf", parts.iter().map(inner).collect()),
                ("items", Value::Object(_)) => only("items", inner(value).into()),
                ("properties", Value::Object(named)) => {
                    only("properties", named.iter().map(|(name, part)| (name.clone(), inner(part))).collect())
                }
                ("const", _) => only("enum", json!([value])),
                _ => only(keyword, value.clone()),
            };
            plain = merge(plain, part);
        }
        plain
    }

    /// Only a place in the same schema is looked up. A reference to a URL is never fetched.
    fn follow(&mut self, target: &'a str, depth: usize) -> Map<String, Value> {
        let found = target.strip_prefix('#').and_then(|path| self.root.pointer(path));
        let may_go_on = !self.inside.contains(&target) && self.followed < MOST_REFERENCES && depth < DEEPEST;
        let Some(found) = found.filter(|_| may_go_on) else {
            self.some_are_left = true;
            return only("$ref", json!(target));
        };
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
    schema["type"].as_str().into_iter().chain(list(&schema["type"]).iter().filter_map(Value::as_str)).collect()
}

/// The properties of a [`plain`] schema: each one's name, its schema, and whether it is required.
pub fn properties(schema: &Value) -> impl Iterator<Item = (&str, &Value, bool)> {
    let named = schema["properties"].as_object().into_iter().flatten();
    named.map(|(name, part)| (name.as_str(), part, list(&schema["required"]).contains(&json!(name))))
}

/// Whether `value` is of a type that the [`plain`] `schema` allows. What is inside it is not looked at.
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
    let (types, choices, values) = (types(schema), list(&schema["anyOf"]), list(&schema["enum"]));
    let is_like = |other: &Value| std::mem::discriminant(other) == std::mem::discriminant(value);
    (types.is_empty() || types.iter().any(is))
        && (choices.is_empty() || choices.iter().any(|choice| fits(choice, value)))
        && (values.is_empty() || values.iter().any(is_like))
}

/// What a value of the [`plain`] `schema` looks like, in far fewer tokens than the schema takes:
/// `{"tags": [string], "order": optional "asc" or "desc"}`.
pub fn shape(schema: &Value) -> String {
    let field = |(name, part, required): (&str, &Value, bool)| {
        format!("{}: {}{}", json!(name), if required { "" } else { "optional " }, shape(part))
    };
    let fields: Vec<String> = properties(schema).map(field).collect();
    let of_type = |kind: &str| match kind {
        "array" if schema["items"].is_object() => format!("[{}]", shape(&schema["items"])),
        other => other.to_string(),
    };
    let choices: Vec<String> = match (list(&schema["enum"]), list(&schema["anyOf"])) {
        _ if !fields.is_empty() => return format!("{{{}}}", fields.join(", ")),
        ([], []) => types(schema).into_iter().map(of_type).collect(),
        ([], choices) => choices.iter().map(shape).collect(),
        (values, _) => values.iter().map(Value::to_string).collect(),
    };
    if choices.is_empty() { "any".into() } else { choices.join(" or ") }
}

/// What the [`plain`] `schema` says of its properties at every depth.
pub fn notes(schema: &Value) -> Vec<String> {
    let mut all = Vec::new();
    for (name, part, _) in properties(schema) {
        let said = gist(part["description"].as_str().unwrap_or_default());
        let default = if part["default"].is_null() { String::new() } else { format!("(default {})", part["default"]) };
        let note = format!("{} {default}", said.trim_end_matches('.'));
        if !note.trim().is_empty() {
            all.push(format!("{name}: {}", note.trim()));
        }
        all.extend(notes(part));
    }
    let inner = list(&schema["anyOf"]).iter().chain(schema.get("items"));
    all.extend(inner.flat_map(notes));
    all
}

/// The first sentences of a description, which is often written at a length meant for large models.
pub fn gist(description: &str) -> String {
    let whole = text::one_line(description);
    let start = text::head(&whole, GIST);
    let ends = [". ", "。"].into_iter().filter_map(|stop| Some(start.rfind(stop)? + stop.len()));
    match ends.max() {
        Some(end) if start.len() < whole.len() => start[..end].trim_end().into(),
        _ => text::shorten(&whole, GIST),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_description_is_cut_and_at_the_end_of_a_sentence() {
        assert_eq!(gist("Reads.\n Writes"), "Reads. Writes");
        assert_eq!(gist(&format!("Reads a.txt. {}", "More ".repeat(99))), "Reads a.txt.");
        assert_eq!(gist(&format!("读文件。{}", "长".repeat(99))), "读文件。");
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
        assert_eq!(notes(&plain), ["to: Where to", "zip: (default 1)", "zip: (default 1)"]);
        assert!(!plain.to_string().contains('$'));
    }

    #[test]
    fn references_that_circle_or_multiply_are_left_as_they_are() {
        let node = json!({"properties": {"next": {"$ref": "#/$defs/Node"}}});
        let circle = plain(&json!({"$ref": "#/$defs/Node", "$defs": {"Node": node}}));
        assert_eq!((&circle["properties"], &circle["$defs"]["Node"]), (&node["properties"], &node));

        let twice = |level: usize| json!({"anyOf": vec![json!({"$ref": format!("#/$defs/{}", level + 1)}); 2]});
        let levels: Vec<_> = (0..60).map(twice).collect();
        assert!(plain(&json!({"$ref": "#/$defs/0", "$defs": levels})).to_string().len() < 20_000);
    }
}
